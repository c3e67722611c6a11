package io.lakegate.sql.facts;

import io.lakegate.api.query.Shape;
import io.lakegate.api.scan.RowLocation;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.Trees;
import io.lakegate.sql.value.Conversions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Works out the scans and the shape of a query. */
public final class Scans {
  private final Query query;
  private final Usage usage;
  private final Pushdown pushdown;

  public Scans(Query query, Conversions conversions) {
    Lineage lineage = new Lineage(query);
    this.query = query;
    this.usage = new Usage(lineage);
    Trees.walk(query, usage);
    this.pushdown = new Pushdown(lineage, conversions);
    pushdown.start(query);
  }

  public TableScan of(From.Table table) {
    Set<Integer> projected = usage.columns(table, Usage.Role.PROJECTED);
    // A restricted table is never changed, so nothing may learn where its rows lie.
    List<TableColumn> locations =
        table.schema().restriction() == null ? RowLocation.COLUMNS : List.of();
    return new TableScan(
        table.ref(),
        Stream.concat(table.schema().columns().stream(), locations.stream())
            .filter(column -> projected.contains(column.id()))
            .toList(),
        pushdown.filter(table),
        usage.columns(table, Usage.Role.FILTER),
        usage.columns(table, Usage.Role.JOIN),
        usage.columns(table, Usage.Role.GROUP),
        enoughRows(table));
  }

  /**
   * A preview, in which each row of the table makes exactly one row of the result, in any order.
   */
  private long enoughRows(From.Table table) {
    return query instanceof Query.Select select
            && table.equals(select.from())
            && select.limit() >= 0
            && select.offset() == 0
            && select.where().equals(Expr.Literal.TRUE)
            && select.order().isEmpty()
            && select.grouping() == null
            && !select.distinct()
            && select.items().stream()
                .noneMatch(
                    item ->
                        item.returnsSet()
                            || item.anyMatch(
                                part ->
                                    part instanceof Expr.Aggregate
                                        || part instanceof Expr.Subquery))
        ? select.limit()
        : TableScan.ALL_ROWS;
  }

  public Shape shape(List<TableScan> scans) {
    if (scans.size() > 1 || usage.joins()) {
      return Shape.JOIN;
    }
    if (usage.groups() && !scans.isEmpty()) {
      return Shape.AGGREGATE;
    }
    return scans.isEmpty() || ScanFilter.picksByEquality(scans.get(0).filter())
        ? Shape.LOOKUP
        : Shape.SCAN;
  }
}
