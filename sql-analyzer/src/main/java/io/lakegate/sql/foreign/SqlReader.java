package io.lakegate.sql.foreign;

import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.sql.foreign.Node.Kind;
import java.time.ZonedDateTime;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the scans of lake tables that another engine made for a statement. */
public final class SqlReader {
  /** Trino's own default limit. */
  public static final int MAX_LENGTH = 1_000_000;

  private SqlReader() {}

  /** Finds the lake table that the parts of a name stand for. */
  public interface Tables {
    Optional<Table> find(List<String> path);
  }

  public record Table(TableName name, TableSchema schema) {}

  /**
   * What a statement read.
   *
   * @param template its text without constants, comments and spacing
   * @param names all its words and quoted names, in lower case
   */
  public record Reading(List<TableScan> scans, String template, Set<String> names) {}

  /**
   * Reads a statement, or several with semicolons between.
   *
   * @param prepared the text that {@code sql} runs, if that is an {@code EXECUTE}
   * @param ranAt gives {@code now()} and the session's time zone
   * @throws UnreadableSql if not even its tables can be made out
   */
  public static Reading read(
      String sql, @Nullable String prepared, Dialect dialect, ZonedDateTime ranAt, Tables tables) {
    if (sql.length() > MAX_LENGTH || (prepared != null && prepared.length() > MAX_LENGTH)) {
      throw new UnreadableSql("it is longer than a million characters");
    }
    try {
      List<Node> nodes = Tokens.of(sql, dialect);
      if (prepared != null && Node.at(nodes, 0).is("execute")) {
        nodes = Statements.bound(Tokens.of(prepared, dialect), nodes);
      }
      return read(nodes, dialect, ranAt, tables);
    } catch (StackOverflowError e) {
      throw WorkLimit.tooComplex();
    }
  }

  private static Reading read(
      List<Node> nodes, Dialect dialect, ZonedDateTime ranAt, Tables tables) {
    WorkLimit effort = new WorkLimit();
    QueryReader reader = new QueryReader(tables, effort);
    StringBuilder template = new StringBuilder();
    Set<String> names = new HashSet<>();
    for (List<Node> statement : Node.split(nodes, ";")) {
      List<Node> query = Statements.query(statement, dialect);
      reader.query(query, new Scope(null)).columns().forEach(column -> column.term().use());
      outline(query, template, names);
    }
    return new Reading(
        reader.mentions.stream().map(mention -> scan(mention, ranAt, effort)).toList(),
        template.toString(),
        names);
  }

  private static TableScan scan(TableRead mention, ZonedDateTime ranAt, WorkLimit effort) {
    return new TableScan(
        TableRef.of(mention.name),
        mention.schema.columns().stream()
            .filter(each -> mention.projected.contains(each.id()))
            .toList(),
        new Filters(mention, ranAt, effort).filter(),
        mention.filtered,
        mention.joined,
        mention.grouped);
  }

  private static void outline(List<Node> nodes, StringBuilder template, Set<String> names) {
    for (Node node : nodes) {
      boolean constant = node.kind() == Kind.STRING || node.kind() == Kind.NUMBER;
      template.append(constant ? "?" : node.folded()).append(' ');
      if (node.isName()) {
        names.add(node.folded());
      }
      outline(node.children(), template, names);
    }
  }
}
