package io.lakegate.server.telemetry.file;

import io.lakegate.server.telemetry.ExternalQuery;
import io.lakegate.sql.foreign.Dialect;
import io.lakegate.sql.foreign.SqlReader;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An exported query history. It is read twice: first to settle its dialect and the order of its
 * dates, and to refuse a damaged file before any of it is sent.
 */
public final class ExportFile {
  private static final int MAX_ROWS = 5_000_000;
  private static final Set<String> SNOWFLAKE_COLUMNS =
      Set.of("querytext", "sqltext", "warehousename", "querytag", "totalelapsedtime");
  private static final Set<String> TRINO_COLUMNS =
      Set.of("queryexecutionid", "executionid", "workgroup", "catalog", "querystate");

  private final ExportText text;
  private final Options options;
  private final Set<String> columns = new HashSet<>();
  private final Map<DateOrder, Long> impossibleAt = new HashMap<>();
  private @Nullable String ambiguous;
  private int rows;
  private final DateOrder order;

  public enum DateOrder {
    DMY,
    MDY
  }

  /** What is null is found out from the file. The catalog and schema serve rows that have none. */
  public record Options(
      Charset encoding,
      @Nullable String sqlColumn,
      @Nullable Dialect dialect,
      @Nullable DateOrder dateOrder,
      ZoneId zone,
      @Nullable String catalog,
      @Nullable String schema) {}

  /** Takes a file's rows, in order. */
  public interface Visitor {
    void query(long line, ExternalQuery query);

    void unreadable(long line, String reason);
  }

  /** Fails with an {@link ExportException} unless the file can be read to its end. */
  public ExportFile(Path file, Options options) {
    this.text = new ExportText(file, options.encoding());
    this.options = options;
    rows(this::survey);
    if (rows > 0 && !Field.in(columns, options.sqlColumn()).containsKey(Field.SQL)) {
      throw new ExportException(
          "no record has a field such as query_text, query or sql; name it with --sql-column");
    }
    order = options.dateOrder() != null ? options.dateOrder() : evidentOrder();
  }

  public Dialect dialect() {
    if (options.dialect() != null) {
      return options.dialect();
    } else if (columns.contains("statementtext")) {
      return Dialect.SPARK;
    }
    return columns.stream().anyMatch(SNOWFLAKE_COLUMNS::contains)
            && columns.stream().noneMatch(TRINO_COLUMNS::contains)
        ? Dialect.SNOWFLAKE
        : Dialect.TRINO;
  }

  public void read(Visitor visitor) {
    Map<String, Integer> seen = new HashMap<>();
    Dialect dialect = dialect();
    rows(
        row -> {
          Map<Field, String> values = values(row);
          String sql = values.get(Field.SQL);
          String time = values.get(Field.START);
          Instant start =
              time == null ? null : Timestamps.parse(time, order, options.zone()).orElse(null);
          if (row.fault() != null) {
            visitor.unreadable(row.line(), row.fault());
          } else if (sql == null) {
            visitor.unreadable(row.line(), "the row has no SQL");
          } else if (sql.length() > SqlReader.MAX_LENGTH) {
            visitor.unreadable(row.line(), "it is longer than a million characters");
          } else if (time != null && start == null) {
            visitor.unreadable(
                row.line(), "its time is not understood; write it like 2026-01-31 09:00:00 +01:00");
          } else {
            ExternalQuery query = query(sql, start, values, dialect);
            visitor.query(
                row.line(),
                query.hasUniqueId()
                    ? query
                    : query.numbered(seen.merge(query.content(), 1, Integer::sum)));
          }
        });
  }

  private ExternalQuery query(
      String sql, @Nullable Instant start, Map<Field, String> values, Dialect dialect) {
    // To Snowflake a database is a catalog; to Athena and Spark it is a schema.
    boolean ofSchemas =
        columns.contains("schemaname")
            || columns.contains("schema")
            || dialect == Dialect.SNOWFLAKE;
    Map<Field, String> all = new HashMap<>(values);
    Optional.ofNullable(values.get(Field.DATABASE))
        .ifPresent(database -> all.putIfAbsent(ofSchemas ? Field.CATALOG : Field.SCHEMA, database));
    String millis = values.getOrDefault(Field.MILLIS, "");
    return new ExternalQuery(
        sql,
        values.get(Field.ID),
        null,
        start,
        millis.matches("\\d{1,12}") ? Long.valueOf(millis) : null,
        values.get(Field.USER),
        all.containsKey(Field.CATALOG) ? all.get(Field.CATALOG) : options.catalog(),
        all.containsKey(Field.SCHEMA) ? all.get(Field.SCHEMA) : options.schema(),
        values.get(Field.STATUS),
        values.get(Field.TAG),
        null);
  }

  private Map<Field, String> values(Row row) {
    Map<Field, String> values = new HashMap<>();
    Field.in(row.cells().keySet(), options.sqlColumn())
        .forEach(
            (field, column) -> {
              String value =
                  row.cells()
                      .getOrDefault(column, "")
                      .replaceAll("^[\\s\\p{Z}]+", "")
                      .stripTrailing();
              if (!value.matches("(?i)|null|\\\\N|n/a|-")) {
                values.put(field, value);
              }
            });
    return values;
  }

  private void survey(Row row) {
    if (++rows > MAX_ROWS) {
      throw new ExportException("it has more than 5,000,000 rows; export a shorter time");
    }
    columns.addAll(row.cells().keySet());
    String time = values(row).get(Field.START);
    if (time != null && row.fault() == null) {
      Optional<Instant> dayFirst = Timestamps.parse(time, DateOrder.DMY, options.zone());
      Optional<Instant> monthFirst = Timestamps.parse(time, DateOrder.MDY, options.zone());
      if (dayFirst.isPresent() != monthFirst.isPresent()) {
        impossibleAt.putIfAbsent(dayFirst.isEmpty() ? DateOrder.DMY : DateOrder.MDY, row.line());
      } else if (!dayFirst.equals(monthFirst) && ambiguous == null) {
        ambiguous =
            "line %d: \"%s\" may have the day or the month first".formatted(row.line(), time);
      }
    }
  }

  private DateOrder evidentOrder() {
    if (impossibleAt.size() == 2) {
      throw new ExportException(
          "line %d has the day first, and line %d the month; write all dates one way"
              .formatted(impossibleAt.get(DateOrder.MDY), impossibleAt.get(DateOrder.DMY)));
    } else if (impossibleAt.isEmpty() && ambiguous != null) {
      throw new ExportException(ambiguous + "; give --date-order dmy or mdy");
    }
    return impossibleAt.containsKey(DateOrder.DMY) ? DateOrder.MDY : DateOrder.DMY;
  }

  private void rows(Consumer<Row> consumer) {
    try (BufferedReader ahead = text.open();
        BufferedReader all = text.open()) {
      String first = text.firstLine();
      if (first.matches("(?s)\\[\\s*(?:[{\\]].*)?")
          || (first.startsWith("{") && !JsonRows.isRecord(first))) {
        JsonRows.readDocument(all, consumer);
      } else if (first.startsWith("{")) {
        JsonRows.readLines(all, consumer);
      } else {
        CsvRows.laidOutAs(ahead, options.sqlColumn()).read(all, consumer);
      }
    } catch (IOException e) {
      throw text.failure(e);
    }
  }
}
