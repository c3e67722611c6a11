package io.lakegate.server.mcp;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.server.config.Spelling;
import io.lakegate.sql.function.Identifiers;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Words errors for a model, which has only the error to go by when it tries again. */
final class ErrorAdvice {
  private static final Pattern WORD = Pattern.compile("\"([^\"]++)\"|([\\p{L}\\p{N}_$]++)");
  private static final Pattern MISSING = Pattern.compile("([^\" .]++)\"? does not exist");
  private static final int MAX_TABLES = 5;
  private static final int MAX_COLUMNS = 25;
  private static final int MAX_MESSAGE = 2_000;
  private static final int CONTEXT = 40;

  private ErrorAdvice() {}

  /** Adds the names that may have been meant. They come from the lake as the agent sees it. */
  static GatewayException improve(GatewayException failure, String sql, ToolCaller agent) {
    boolean column = failure.code() == ErrorCode.UNDEFINED_COLUMN;
    Matcher missing = MISSING.matcher(JsonCells.shorten(failure.getMessage(), MAX_MESSAGE));
    if ((!column && failure.code() != ErrorCode.UNDEFINED_TABLE) || !missing.find()) {
      return failure;
    }
    try {
      TableNames names = new TableNames(agent);
      String advice =
          column
              ? columns(missing.group(1), sql, names)
              : names.suggest(missing.group(1), names.all());
      return advice.isEmpty()
          ? failure
          : failure.withHint(failure.hint().map(hint -> hint + " ").orElse("") + advice);
    } catch (RuntimeException catalogUnavailable) {
      return failure;
    }
  }

  /** A statement that failed has no list of tables, so any whose name is in the text will do. */
  private static String columns(String missing, String sql, TableNames names) {
    Set<String> words =
        WORD.matcher(sql)
            .results()
            .map(
                word ->
                    word.group(1) == null ? word.group(2).toLowerCase(Locale.ROOT) : word.group(1))
            .collect(Collectors.toSet());
    return names.in(schema -> words.contains(schema) || schema.equals("public")).stream()
        .filter(table -> words.contains(table.name()))
        .limit(MAX_TABLES)
        .flatMap(
            table ->
                names.lake().table(TableRef.of(table)).stream()
                    .map(schema -> names.spell(table) + " has " + nearest(missing, schema) + "."))
        .collect(joining(" "));
  }

  private static String nearest(String missing, TableSchema schema) {
    return Spelling.nearestFirst(missing, schema.columns(), TableColumn::name).stream()
            .limit(MAX_COLUMNS)
            .map(column -> Identifiers.quoted(column.name()))
            .collect(joining(", "))
        + (schema.columns().size() > MAX_COLUMNS ? " and more" : "");
  }

  static ObjectNode describe(GatewayException failure, String sql) {
    ObjectNode error =
        Tool.object()
            .put("sqlstate", failure.code().sqlState())
            .put("message", JsonCells.shorten(failure.getMessage(), MAX_MESSAGE));
    int length = sql.codePointCount(0, sql.length());
    int at = failure.position() - 1;
    if (at >= 0 && at <= length) {
      error.put(
          "near",
          part(sql, Math.max(0, at - CONTEXT), at)
              + " <<HERE>> "
              + part(sql, at, Math.min(length, at + CONTEXT)));
    }
    failure
        .hint()
        .or(() -> usualHint(failure.code()))
        .ifPresent(hint -> error.put("hint", JsonCells.shorten(hint, 2 * MAX_MESSAGE)));
    return error;
  }

  private static String part(String text, int from, int to) {
    return text.substring(text.offsetByCodePoints(0, from), text.offsetByCodePoints(0, to));
  }

  private static Optional<String> usualHint(ErrorCode code) {
    return Optional.ofNullable(
        switch (code) {
          case SYNTAX_ERROR ->
              "Write PostgreSQL: 'single quotes' for strings, \"double quotes\" for names, LIMIT n.";
          case UNDEFINED_TABLE, UNDEFINED_SCHEMA -> "Use the names that list_tables gives.";
          case UNDEFINED_COLUMN -> "Use the names that describe_table gives.";
          case AMBIGUOUS_COLUMN -> "Put the table's name or alias before the column.";
          case UNDEFINED_FUNCTION, AMBIGUOUS_FUNCTION ->
              "Use PostgreSQL's name for the function, and cast arguments to the types it takes.";
          case GROUPING_ERROR -> "Add the column to GROUP BY, or put it inside an aggregate.";
          case DATATYPE_MISMATCH, CANNOT_COERCE, INVALID_TEXT_REPRESENTATION ->
              "Check the columns' types with describe_table. A masked column is text.";
          case DIVISION_BY_ZERO -> "Divide by NULLIF(divisor, 0).";
          case CARDINALITY_VIOLATION ->
              "Use IN, or an aggregate, for a subquery with several rows.";
          case FEATURE_NOT_SUPPORTED -> "Say the same in plainer SQL.";
          case READ_ONLY, INSUFFICIENT_PRIVILEGE ->
              "A policy forbids this however it is written. Tell your user.";
          case QUERY_CANCELED, OUT_OF_MEMORY, DISK_FULL ->
              "Do less: filter on partition or sort columns, and check with explain_query.";
          case COMMIT_CONFLICT -> "Nothing was written. Send it again.";
          case COMMIT_STATE_UNKNOWN -> "It may have been written. Check before you send it again.";
          case ENGINE_UNAVAILABLE, STATE_UNAVAILABLE, IO_ERROR, SHUTTING_DOWN ->
              "The statement is not at fault. Try again later.";
          default -> null;
        });
  }
}
