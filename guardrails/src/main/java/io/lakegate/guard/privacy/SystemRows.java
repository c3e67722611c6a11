package io.lakegate.guard.privacy;

import io.lakegate.api.scan.RowScan;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes out of the {@code system} tables what would tell a user about hidden data. It goes by the
 * names of their columns, so that a new system table is covered without being listed here.
 */
public final class SystemRows {
  private static final List<String> TABLE_NAME =
      List.of("catalog_name", "schema_name", "table_name");

  /** Tables that count a lake table's files and rows, and hold none of its values. */
  private static final Set<String> WITHOUT_VALUES =
      Set.of("table_health", "insights", "column_usage");

  /** These follow from the files that a scan picked, by the bounds of hidden rows too. */
  private static final Set<String> FROM_PLANS =
      Set.of(
          "files",
          "bytes",
          "fetched_bytes",
          "fetch_requests",
          "cost",
          "baseline_cost",
          "estimated_cost",
          "route");

  private SystemRows() {}

  /**
   * Plans a scan of a system table for the lake's user.
   *
   * @param planner plans it for a user without guards
   */
  public static RowScan plan(
      GuardedLake lake, TableSchema table, TableScan scan, Function<TableScan, RowScan> planner) {
    if (!lake.hidesAnything()) {
      return planner.apply(scan);
    }
    List<TableColumn> names =
        TABLE_NAME.stream().flatMap(name -> table.column(name).stream()).toList();
    RowScan all =
        planner.apply(
            new TableScan(
                scan.table(),
                Stream.concat(names.stream(), scan.projected().stream()).toList(),
                ScanFilter.ALL,
                Set.of(),
                Set.of(),
                Set.of()));
    Predicate<TableName> shown = tablesShown(lake, scan.table().name().name());
    return new RowScan(
        scan,
        () ->
            all.rows()
                .get()
                .filter(
                    row ->
                        names.isEmpty()
                            || (names.size() == TABLE_NAME.size() && shown.test(tableOf(row))))
                .map(row -> shown(lake, scan, row.subList(names.size(), row.size()))));
  }

  private static Predicate<TableName> tablesShown(GuardedLake lake, String systemTable) {
    if (systemTable.equals("trash")) {
      return new TrashGuard(lake)::shows;
    }
    return table -> {
      Exposure exposure = lake.exposure(table);
      return exposure == Exposure.OPEN
          || (exposure == Exposure.MASKED && WITHOUT_VALUES.contains(systemTable));
    };
  }

  private static TableName tableOf(List<@Nullable Object> row) {
    return new TableName(
        String.valueOf(row.get(0)), String.valueOf(row.get(1)), String.valueOf(row.get(2)));
  }

  private static List<@Nullable Object> shown(
      GuardedLake lake, TableScan scan, List<@Nullable Object> row) {
    boolean filtered = !lake.policy().rowFilters().isEmpty();
    List<@Nullable Object> values = new ArrayList<>(row);
    for (int i = 0; filtered && i < values.size(); i++) {
      if (FROM_PLANS.contains(scan.projected().get(i).name())) {
        values.set(i, null);
      }
    }
    return values;
  }
}
