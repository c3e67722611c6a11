package io.lakegate.server.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Notice;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** What a statement gave, read to its end or to a cap, so that paging holds no engine. */
final class Answer {
  static final int MAX_ROWS = 10_000;
  static final int MAX_PAGE_ROWS = 1_000;

  private static final int MAX_CHARS = 4 << 20;
  private static final int PAGE_CHARS = 32_000;

  /** These would seem to succeed, and be forgotten by the next call. */
  private static final Pattern SESSION_COMMAND =
      Pattern.compile("(SET|RESET|BEGIN|START|COMMIT|ROLLBACK|SAVEPOINT|RELEASE)\\b.*");

  private final List<Column> columns;
  private final List<String> rows = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private Outcome.@Nullable Done done;
  private long chars;
  private boolean cut;

  private Answer(List<Column> columns) {
    this.columns = columns;
  }

  static Answer of(QuerySession session, Sql sql, Consumer<Notice> listener) {
    PreparedQuery query = session.prepare(only(session.parse(sql.text())), List.of());
    if (query.parameterTypes().size() != sql.parameters().size()) {
      throw new GatewayException(
              ErrorCode.UNDEFINED_PARAMETER,
              "the statement has %d parameters, but %d were given"
                  .formatted(query.parameterTypes().size(), sql.parameters().size()))
          .withHint("Give a value in \"parameters\" for each of $1, $2 and so on.");
    }
    List<String> cuts = new ArrayList<>();
    session.onNotice(
        notice -> {
          if (notice.kind() == Notice.Kind.RESULT_CUT) {
            cuts.add(notice.message());
          }
          listener.accept(notice);
        });
    Outcome outcome = session.execute(query, sql.parameters());
    if (outcome instanceof Outcome.Rows result) {
      try (ResultStream stream = result.stream()) {
        Answer answer = new Answer(stream.columns());
        answer.read(stream);
        cuts.forEach(answer::cut);
        return answer;
      }
    }
    if (!(outcome instanceof Outcome.Done done)
        || SESSION_COMMAND.matcher(done.command()).matches()) {
      throw sessionless();
    }
    Answer answer = new Answer(List.of());
    answer.done = done;
    answer.notes.addAll(done.notices());
    return answer;
  }

  private static ParsedStatement only(List<ParsedStatement> statements) {
    if (statements.size() != 1) {
      throw new GatewayException(
              ErrorCode.SYNTAX_ERROR,
              "a call takes one statement, and this has " + statements.size() + "; none was run")
          .withHint("Send each statement in a call of its own.");
    }
    if (statements.get(0).directive().isPresent()) {
      throw sessionless();
    }
    return statements.get(0);
  }

  private static GatewayException sessionless() {
    return new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "each call stands alone: there are no settings, transactions, cursors or COPY")
        .withHint(
            "Send the query itself, with tables as schema.table. Each write commits at once.");
  }

  private void read(ResultStream stream) {
    JsonCells cells = new JsonCells(columns, PAGE_CHARS);
    while (!cut && stream.next()) {
      VectorSchemaRoot batch = stream.batch();
      for (int row = 0; !cut && row < batch.getRowCount(); row++) {
        if (rows.size() == MAX_ROWS || chars >= MAX_CHARS) {
          cut("only the first " + rows.size() + " rows were kept; aggregate or filter in SQL");
        } else {
          rows.add(cells.row(batch, row));
          chars += rows.get(rows.size() - 1).length();
        }
      }
    }
    if (cells.hasShortened()) {
      notes.add("long values are shortened; select fewer columns, or parts with substr");
    }
  }

  private void cut(String why) {
    cut = true;
    notes.add(why);
  }

  boolean hasRows() {
    return done == null;
  }

  /** About how much memory it holds. */
  long size() {
    return chars + 64L * rows.size();
  }

  List<ObjectNode> objects() {
    List<ObjectNode> objects = new ArrayList<>();
    for (String row : rows) {
      JsonNode values = JsonCells.parse(row);
      ObjectNode object = Tool.object();
      for (int i = 0; i < columns.size(); i++) {
        if (!values.get(i).isNull()) {
          object.set(columns.get(i).name(), values.get(i));
        }
      }
      objects.add(object);
    }
    return objects;
  }

  /** Adds a page to a reply. It has at least one row, if any is left. */
  void page(ObjectNode reply, int offset, int limit) {
    List<String> remarks = new ArrayList<>(notes);
    if (done != null) {
      reply.put("command", done.command());
      done.rows().ifPresent(count -> reply.put("rows_affected", count));
    } else {
      ArrayNode header = reply.putArray("columns");
      for (Column column : columns) {
        header.addObject().put("name", column.name()).put("type", column.type().toString());
      }
      ArrayNode page = reply.putArray("rows");
      int next = offset;
      for (long size = 0; next < rows.size() && next - offset < limit; next++) {
        size += rows.get(next).length() + 1;
        if (size > PAGE_CHARS && next > offset) {
          break;
        }
        page.add(JsonCells.parse(rows.get(next)));
      }
      reply.put("row_count", rows.size()).put("truncated", cut || next < rows.size());
      if (next < rows.size()) {
        reply.put("next_offset", next);
        remarks.add("for more rows, call get_query with offset " + next);
      }
    }
    if (!remarks.isEmpty()) {
      remarks.forEach(reply.putArray("notes")::add);
    }
  }
}
