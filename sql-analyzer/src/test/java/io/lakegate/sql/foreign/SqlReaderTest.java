package io.lakegate.sql.foreign;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

class SqlReaderTest {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-03-18T10:30:00Z");
  private static final Map<String, TableSchema> TABLES =
      Map.of(
          "orders",
          new TableSchema(
              List.of(
                  new TableColumn(1, "id", DataType.BIGINT, false),
                  new TableColumn(2, "customer_id", DataType.BIGINT, false),
                  new TableColumn(3, "day", DataType.DATE, false),
                  new TableColumn(4, "ts", DataType.TIMESTAMP, false),
                  new TableColumn(5, "at", DataType.TIMESTAMPTZ, false),
                  new TableColumn(6, "amount", DataType.numeric(10, 2), false),
                  new TableColumn(7, "status", DataType.TEXT, false),
                  new TableColumn(8, "note", DataType.TEXT, false),
                  new TableColumn(9, "paid", DataType.BOOLEAN, false))),
          "customers",
          new TableSchema(
              List.of(
                  new TableColumn(1, "id", DataType.BIGINT, false),
                  new TableColumn(2, "country", DataType.TEXT, false),
                  new TableColumn(3, "email", DataType.TEXT, false))));

  private static final Map<String, String> VIEWS =
      Map.of(
          "paid_orders", "SELECT `customer_id` FROM orders WHERE paid",
          "endless", "SELECT * FROM endless");

  @Test
  void findsTheFilters() throws IOException {
    List<String> lines = cases();
    SoftAssertions softly = new SoftAssertions();
    for (int i = 0; i < lines.size(); i += 2) {
      String[] statement = lines.get(i).split(" ", 2);
      String found = filters(statement[1], Dialect.valueOf(statement[0].toUpperCase(Locale.ROOT)));
      softly.assertThat(found).as(statement[1]).isEqualTo(lines.get(i + 1));
    }
    softly.assertAll();
  }

  @Test
  void notesOnlyTheColumnsThatAreUsed() {
    TableScan scan =
        scans(
                "WITH o AS (SELECT * FROM orders) SELECT status, sum(amount) FROM o"
                    + " JOIN customers c ON c.id = customer_id WHERE odd(note) GROUP BY 1",
                Dialect.TRINO)
            .get(0);
    assertThat(scan.projected()).extracting(TableColumn::id).containsExactly(2, 6, 7, 8);
    assertThat(scan.filterColumns()).containsExactly(8);
    assertThat(scan.joinColumns()).containsExactly(2);
    assertThat(scan.groupColumns()).containsExactly(7);
  }

  @Test
  void saysWhyTextIsUnreadableWithoutQuotingIt() {
    StringBuilder doubling = new StringBuilder("WITH t0 AS (SELECT * FROM orders)");
    for (int i = 1; i < 40; i++) {
      doubling.append(", t%d AS (SELECT * FROM t%d UNION SELECT * FROM t%2$d)".formatted(i, i - 1));
    }
    Map.of(
            "SELECT * FROM orders WHERE note = 'secret",
            "never closed",
            "secret stuff",
            "does not begin like",
            "EXECUTE secret USING 1",
            "prepared statement",
            "SELECT * FROM (SELECT secret FROM orders",
            "never closed",
            "SELECT * FROM endless",
            "too complex",
            "SELECT " + "(".repeat(300) + ")".repeat(300),
            "nested",
            doubling + " SELECT * FROM t39",
            "too complex")
        .forEach(
            (sql, reason) ->
                assertThatThrownBy(() -> scans(sql, Dialect.TRINO))
                    .isInstanceOf(UnreadableSql.class)
                    .hasMessageContaining(reason)
                    .hasMessageNotContaining("secret"));
  }

  @Test
  void damagedTextIsReadOrCalledUnreadable() throws IOException {
    List<String> lines = cases();
    Random random = new Random(7);
    int read = 0;
    for (int round = 0; round < 2000; round++) {
      String line = lines.get(2 * random.nextInt(lines.size() / 2)).split(" ", 2)[1];
      List<String> words = new ArrayList<>(List.of(line.split("(?<=[ (),.])|(?=[(),.])")));
      Collections.swap(words, random.nextInt(words.size()), random.nextInt(words.size()));
      words.remove(random.nextInt(words.size()));
      try {
        read += scans(String.join("", words), Dialect.SNOWFLAKE).size();
      } catch (UnreadableSql expected) {
        assertThat(expected.getMessage()).isNotBlank();
      }
    }
    assertThat(read).isGreaterThan(500);
  }

  private static List<String> cases() throws IOException {
    try (InputStream in = SqlReaderTest.class.getResourceAsStream("cases.txt")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isEmpty() && !line.startsWith("#"))
          .toList();
    }
  }

  private static String filters(String sql, Dialect dialect) {
    try {
      List<TableScan> scans = scans(sql, dialect);
      return scans.isEmpty()
          ? "none"
          : scans.stream().map(SqlReaderTest::shown).collect(joining("; "));
    } catch (UnreadableSql e) {
      return e.getMessage();
    }
  }

  private static List<TableScan> scans(String sql, Dialect dialect) {
    return SqlReader.read(sql, null, dialect, NOW, SqlReaderTest::find).scans();
  }

  private static Optional<SqlReader.Source> find(List<String> path) {
    String name = path.get(path.size() - 1).toLowerCase(Locale.ROOT);
    if (VIEWS.containsKey(name)) {
      return Optional.of(
          new SqlReader.View(
              VIEWS.get(name), Dialect.SPARK, List.of("buyer"), SqlReaderTest::find));
    }
    return Optional.ofNullable(TABLES.get(name))
        .map(schema -> new SqlReader.Table(new TableName("lake", "shop", name), schema));
  }

  private static String shown(TableScan scan) {
    String name = scan.table().name().name();
    return name
        + ": "
        + (scan.filter().equals(ScanFilter.ALL) ? "all" : shown(scan.filter(), TABLES.get(name)));
  }

  private static String shown(ScanFilter filter, TableSchema table) {
    if (filter instanceof ScanFilter.And and) {
      return and.terms().stream().map(term -> shown(term, table)).collect(joining(" & "));
    } else if (filter instanceof ScanFilter.Or or) {
      return or.terms().stream().map(term -> shown(term, table)).collect(joining(" | ", "(", ")"));
    }
    String column = table.column(((ScanFilter.OnColumn) filter).fieldId()).orElseThrow().name();
    if (filter instanceof ScanFilter.Compare compare) {
      return column + " " + compare.operator() + " " + compare.value();
    } else if (filter instanceof ScanFilter.In in) {
      return column
          + (in.values().size() == 1 ? " EQ " + in.values().get(0) : " IN " + in.values());
    } else if (filter instanceof ScanFilter.StartsWith starts) {
      return column + " STARTS " + starts.prefix();
    }
    return column + (filter instanceof ScanFilter.IsNull ? " NULL" : " NOT NULL");
  }
}
