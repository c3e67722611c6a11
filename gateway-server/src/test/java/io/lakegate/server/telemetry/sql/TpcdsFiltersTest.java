package io.lakegate.server.telemetry.sql;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.server.conformance.Refusals;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import io.lakegate.sql.foreign.Dialect;
import io.lakegate.sql.foreign.SqlReader;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Reads TPC-DS as Spark's tests spell it, and holds the filters against the analyzer's own. The
 * texts come with the Maven profile {@code tpcds-queries}, which is active in CI.
 */
@Tag("services")
class TpcdsFiltersTest implements TableResolver {
  private static final ZonedDateTime NOW = ZonedDateTime.parse("2026-03-18T10:30:00Z");
  private static final Set<Integer> IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  @Test
  void findsNearlyEveryConditionThatTheAnalyzerDoes() throws IOException {
    int compared = 0;
    int expected = 0;
    List<String> missed = new ArrayList<>();
    for (int number = 1; number <= 99; number++) {
      String sql = text("q" + number + (IN_TWO_PARTS.contains(number) ? "a" : ""));
      List<TableScan> scans = SqlReader.read(sql, null, Dialect.SPARK, NOW, this::find).scans();
      assertThat(scans).as("q%d", number).isNotEmpty();
      Optional<List<TableScan>> reference = analyzed(sql);
      if (reference.isPresent()) {
        compared++;
        Set<String> conditions = conditions(reference.get());
        expected += conditions.size();
        conditions.removeAll(conditions(scans));
        for (String each : conditions) {
          missed.add("q" + number + " " + each);
        }
      } else {
        missed.add("q" + number + " is refused by the analyzer");
      }
    }
    System.out.printf(
        "Found %d of %d conditions in %d queries%n", expected - missed.size(), expected, compared);

    Refusals.assertExactly("tpcds-conditions", missed.stream().sorted().toList());
  }

  private static String text(String name) throws IOException {
    try (InputStream in =
        TpcdsFiltersTest.class.getResourceAsStream("/conformance/tpcds/" + name + ".sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  /** Empty for the few that need more respelling than this. */
  private Optional<List<TableScan>> analyzed(String spark) {
    String sql = spark.replace('`', '"').replaceAll("(?i)interval (\\d+ days?)", "interval '$1'");
    AnalysisContext context =
        new AnalysisContext(
            this,
            "ana",
            "lake",
            "lake",
            List.of("tpcds"),
            NOW.getZone(),
            NOW.toInstant(),
            name -> Optional.empty(),
            "");
    SqlAnalyzer analyzer = new SqlAnalyzer();
    try {
      return Optional.of(
          analyzer
              .analyze(analyzer.parse(sql).get(0), context, List.of(), List.of())
              .facts()
              .scans());
    } catch (GatewayException e) {
      return Optional.empty();
    }
  }

  private static Set<String> conditions(List<TableScan> scans) {
    Set<String> found = new HashSet<>();
    scans.forEach(scan -> collect(scan.table().name().name(), scan.filter(), found));
    return found;
  }

  private static void collect(String table, ScanFilter filter, Set<String> found) {
    if (filter instanceof ScanFilter.And and) {
      and.terms().forEach(term -> collect(table, term, found));
    } else if (filter instanceof ScanFilter.Or or) {
      or.terms().forEach(term -> collect(table, term, found));
    } else {
      found.add(table + " " + filter);
    }
  }

  private Optional<SqlReader.Table> find(List<String> path) {
    TableName name = new TableName("lake", "tpcds", path.get(0));
    return table(TableRef.of(name)).map(schema -> new SqlReader.Table(name, schema));
  }

  @Override
  public Optional<TableSchema> table(TableRef ref) {
    return Table.getBaseTables().stream()
        .filter(
            table ->
                table.getName().equals(ref.name().name()) && hasSchema(ref.name().schemaName()))
        .findFirst()
        .map(TpcdsFiltersTest::schema);
  }

  private static TableSchema schema(Table table) {
    List<TableColumn> columns = new ArrayList<>();
    for (Column column : table.getColumns()) {
      DataType type =
          switch (column.getType().getBase()) {
            case IDENTIFIER, INTEGER -> DataType.BIGINT;
            case DECIMAL -> DataType.numeric(15, 2);
            case DATE -> DataType.DATE;
            default -> DataType.TEXT;
          };
      columns.add(
          new TableColumn(
              columns.size() + 1, column.getName().toLowerCase(Locale.ROOT), type, false));
    }
    return new TableSchema(columns);
  }

  @Override
  public boolean hasCatalog(String name) {
    return name.equals("lake");
  }

  @Override
  public boolean hasSchema(SchemaName name) {
    return name.name().equals("tpcds");
  }
}
