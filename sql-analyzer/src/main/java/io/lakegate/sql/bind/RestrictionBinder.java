package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.FieldMask;
import io.lakegate.api.table.Restriction;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.facts.Failures;
import io.lakegate.sql.facts.Scans;
import io.lakegate.sql.parse.SqlParser;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.RestrictedScan;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Turns a scan of a table as its user sees it into a scan of the stored table. It binds apart from
 * the statement, so that nothing in the statement or the session changes what a filter or a mask
 * means: not a {@code WITH} query's name, the search path, the time zone or the dialect.
 */
final class RestrictionBinder {
  private final TableScan asked;
  private final Restriction restriction;
  private final Binding binding;
  private final From.Table table;

  RestrictionBinder(TableScan asked, Restriction restriction, AnalysisContext session) {
    TableName name = asked.table().name();
    this.asked = asked;
    this.restriction = restriction;
    this.binding =
        new Binding(
            new AnalysisContext(
                restriction.rows().tables(),
                session.user(),
                name.catalog(),
                name.catalog(),
                List.of(name.schema()),
                ZoneOffset.UTC,
                session.now(),
                setting -> Optional.empty(),
                session.version()),
            Parameters.of(List.of(), List.of()));
    this.table = binding.newScan(asked.table(), restriction.stored());
  }

  /**
   * Puts the stored table's scan in the place of the asked one, and appends those of the filters'
   * subqueries.
   *
   * @param mayFail whether the statement's own expressions can fail
   */
  RestrictedScan bind(List<TableScan> scans, int index, boolean mayFail) {
    List<Expr> items = new ArrayList<>();
    List<RestrictedScan.Output> outputs = new ArrayList<>();
    for (TableColumn column : asked.projected()) {
      FieldMask mask = restriction.masks().get(column.id());
      boolean read = !(mask instanceof FieldMask.Whole whole && whole.mask().isConstant());
      if (read) {
        items.add(column(column.id()));
      }
      outputs.add(new RestrictedScan.Output(stored(column.id()), read ? items.size() : 0, mask));
    }
    boolean filtered = !restriction.rows().conditions().isEmpty();
    boolean fenced = filtered && mayFail;
    Expr visible = rowFilter();
    ScanFilter wanted = unmasked(asked.filter());
    // No condition gets past a fence, so those that cannot fail are repeated behind it.
    Expr where = Conditions.and(visible, fenced ? condition(onColumns(wanted)) : Expr.Literal.TRUE);
    Query.Select rows = Query.Select.of(Layers.unnamed(items), items, table, where);

    Scans found = new Scans(rows, binding.conversions);
    TableScan own = found.of(table);
    scans.set(
        index,
        new TableScan(
            asked.table(),
            own.projected(),
            ScanFilter.and(List.of(own.filter(), wanted)),
            Stream.concat(asked.filterColumns().stream(), own.filterColumns().stream())
                .collect(Collectors.toUnmodifiableSet()),
            asked.joinColumns(),
            asked.groupColumns(),
            filtered ? TableScan.ALL_ROWS : asked.enoughRows()));
    List<Integer> places = new ArrayList<>(List.of(index));
    for (From.Table lookup : binding.tables().subList(1, binding.tables().size())) {
      places.add(scans.size());
      scans.add(found.of(lookup));
    }
    return new RestrictedScan(
        rows,
        places,
        outputs,
        fenced,
        Failures.possibleIn(Query.Select.of(List.of(), List.of(), table, visible)),
        restriction.key(),
        type -> binding.casts.to(RestrictedScan.value(type), DataType.TEXT));
  }

  private Expr rowFilter() {
    List<Scope.Named> columns = new ArrayList<>();
    restriction
        .rows()
        .columns()
        .forEach((name, id) -> columns.add(new Scope.Named(name, column(id))));
    TableName name = asked.table().name();
    Scope scope = FromBinder.Bound.of(table, name.name(), name, columns).in(Scope.EMPTY);
    ExpressionBinder expressions = new ExpressionBinder(binding, Clause.of("a row filter", scope));
    try {
      List<Expr> conditions = new ArrayList<>();
      for (String text : restriction.rows().conditions()) {
        conditions.add(expressions.condition(SqlParser.expression(text), "a row filter"));
      }
      return Conditions.and(conditions);
    } catch (GatewayException e) {
      if (e.code().category() != ErrorCode.Category.USER) {
        throw e;
      }
      // The cause can name hidden columns and tables.
      throw new GatewayException(
              ErrorCode.INSUFFICIENT_PRIVILEGE,
              "the row filter of \"" + name + "\" does not fit this version of the table",
              e)
          .withHint("An admin finds the cause in system.guard_rules.");
    }
  }

  /** Bounds and partition values are of stored values, and say nothing about masked ones. */
  private ScanFilter unmasked(ScanFilter filter) {
    return ScanFilter.onlyOn(filter, id -> !restriction.masks().containsKey(id));
  }

  private ScanFilter onColumns(ScanFilter filter) {
    return ScanFilter.onlyOn(filter, id -> restriction.stored().column(id).isPresent());
  }

  private Expr condition(ScanFilter filter) {
    if (filter instanceof ScanFilter.And and) {
      return Conditions.and(and.terms().stream().map(this::condition).toList());
    } else if (filter instanceof ScanFilter.Or or) {
      return Conditions.or(or.terms().stream().map(this::condition).toList());
    }
    Expr column = column(((ScanFilter.OnColumn) filter).fieldId());
    if (filter instanceof ScanFilter.Compare compare) {
      return new Expr.Compare(
          compare.operator(), column, new Expr.Literal(column.type(), compare.value()));
    } else if (filter instanceof ScanFilter.In in) {
      return new Expr.In(
          column,
          in.values().stream().<Expr>map(value -> new Expr.Literal(column.type(), value)).toList());
    } else if (filter instanceof ScanFilter.StartsWith start) {
      return binding.calls.call(
          "starts_with", new Expr.Cast(column, DataType.TEXT), Expr.Literal.of(start.prefix()));
    }
    return filter instanceof ScanFilter.IsNull
        ? new Expr.IsNull(column)
        : new Expr.Not(new Expr.IsNull(column));
  }

  private Expr column(int id) {
    return new Expr.ColumnRef(table.id(), id, stored(id).type());
  }

  private TableColumn stored(int id) {
    return restriction.stored().column(id).orElseThrow();
  }
}
