package io.lakegate.sql.bind;

import io.lakegate.api.table.Introspection;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.tree.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** What tools count on in PostgreSQL's catalogs, beyond their declared columns. */
record CatalogColumns(Binding binding) {
  private static final String TABLE_OID = "tableoid";

  /** Empty for anything but a catalog's {@code tableoid}, or a character of a name in one. */
  Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    if (node instanceof SqlIdentifier name
        && name.names.get(name.names.size() - 1).equals(TABLE_OID)) {
      return tableOid(expressions.clause().scope(), name.names.subList(0, name.names.size() - 1));
    } else if (node instanceof SqlCall item
        && item.getKind() == SqlKind.ITEM
        && item.operand(0) instanceof SqlIdentifier name
        && expressions.bind(name) instanceof Expr.ColumnRef column
        && column.type().is(TypeKind.TEXT)
        && catalog(column).isPresent()) {
      Expr index = expressions.as(item.operand(1), DataType.INTEGER, "a subscript");
      return Optional.of(
          binding.calls.call(
              "substr",
              column,
              binding.calls.call("+", index, Expr.Literal.of(1)),
              Expr.Literal.of(1)));
    }
    return Optional.empty();
  }

  private Optional<Expr> tableOid(Scope scope, List<String> qualifier) {
    Optional<Scope.Relation> relation =
        qualifier.isEmpty()
            ? scope.relations().stream().findFirst().filter(only -> scope.relations().size() == 1)
            : scope.relation(qualifier);
    if (relation.isEmpty()
        || relation.get().columns().isEmpty()
        || !(relation.get().columns().get(0).value() instanceof Expr.ColumnRef first)) {
      return Optional.empty();
    }
    // A table's first column is null only where an outer join has found no row. A view has none.
    return catalog(first)
        .filter(table -> table.schema().columns().get(0).required())
        .map(
            table ->
                binding.calls.sql(
                    "case when $1 is not null then $2::regclass::oid end",
                    List.of(
                        first,
                        Expr.Literal.of(
                            Introspection.PG_CATALOG + "." + table.ref().name().name())),
                    Modifiers.NONE));
  }

  private Optional<From.Table> catalog(Expr.ColumnRef column) {
    return binding.tables().stream()
        .filter(table -> table.id() == column.source() && isCatalog(table))
        .findFirst();
  }

  private static boolean isCatalog(From.Table table) {
    return table.ref().name().schema().equals(Introspection.PG_CATALOG);
  }

  /**
   * PostgreSQL's joins happen to keep a table's columns in their order, and drivers such as ADBC's
   * rely on that.
   */
  Query inStoredOrder(Query query) {
    if (!(query instanceof Query.Select select
        && select.from() instanceof From.Join join
        && select.order().isEmpty()
        && select.grouping() == null
        && !select.distinct()
        && select.items().stream().noneMatch(Expr::returnsSet))) {
      return query;
    }
    List<SortKey> order =
        attributes(join)
            .limit(1)
            .flatMap(
                table ->
                    Stream.of("attrelid", "attnum")
                        .flatMap(name -> table.schema().column(name).stream())
                        .map(column -> new Expr.ColumnRef(table.id(), column.id(), column.type())))
            .map(column -> new SortKey(column, false, false))
            .toList();
    return select.ordered(order, select.limit(), select.offset());
  }

  private static Stream<From.Table> attributes(From from) {
    if (from instanceof From.Join join) {
      return Stream.concat(attributes(join.left()), attributes(join.right()));
    }
    return from instanceof From.Table table
            && isCatalog(table)
            && table.ref().name().name().equals("pg_attribute")
        ? Stream.of(table)
        : Stream.empty();
  }
}
