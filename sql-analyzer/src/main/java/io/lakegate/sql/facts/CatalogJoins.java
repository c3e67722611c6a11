package io.lakegate.sql.facts;

import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Tools name a table in {@code pg_class} and {@code pg_namespace}, and reach its columns and
 * comments by joining on OIDs. This carries the names across those joins, so that a question about
 * one table does not load them all.
 */
record CatalogJoins(Lineage lineage) {
  private static final Map<String, String> RELATION_KEYS =
      Map.of("pg_class", "oid", "pg_attribute", "attrelid", "pg_description", "objoid");

  /** The equalities between catalog columns that every row of a {@code FROM} clause meets. */
  Knowledge withInnerJoins(From from, Knowledge known) {
    if (!(from instanceof From.Join join) || join.kind() == From.Kind.FULL) {
      return known;
    }
    if (join.kind() != From.Kind.INNER) {
      return withInnerJoins(join.kind() == From.Kind.LEFT ? join.left() : join.right(), known);
    }
    Knowledge more = withInnerJoins(join.right(), withInnerJoins(join.left(), known));
    for (Expr term : join.condition().conjuncts()) {
      if (term instanceof Expr.Compare
          && term.children().stream().anyMatch(side -> catalogTable(side).isPresent())) {
        more = more.and(term);
      }
    }
    return more;
  }

  /** Adds what is known about the relation that each of the table's rows describes. */
  Knowledge about(From.Table table, Knowledge known) {
    String key = RELATION_KEYS.get(table.ref().name().name());
    if (key == null || !isCatalog(table)) {
      return known;
    }
    Map<Expr.ColumnRef, Expr> same = new HashMap<>();
    for (From.Table relation : joined(column(table, key), "pg_class", known)) {
      Expr.ColumnRef schema = column(relation, "relnamespace");
      same.put(
          column(relation, "relname"),
          new Expr.ColumnRef(table.id(), Introspection.RELATION_NAME, DataType.TEXT));
      same.put(schema, new Expr.ColumnRef(table.id(), Introspection.SCHEMA_OID, schema.type()));
      for (From.Table namespace : joined(schema, "pg_namespace", known)) {
        same.put(
            column(namespace, "nspname"),
            new Expr.ColumnRef(table.id(), Introspection.SCHEMA_NAME, DataType.TEXT));
      }
    }
    return known.defining(same);
  }

  /** The mentions of a catalog table whose {@code oid} has this column's value. */
  private List<From.Table> joined(Expr.ColumnRef start, String name, Knowledge known) {
    List<Expr> equal = new ArrayList<>(List.of(start));
    for (int i = 0; i < equal.size(); i++) {
      if (equal.get(i) instanceof Expr.ColumnRef column) {
        known.equals().getOrDefault(column, List.of()).stream()
            .filter(other -> !equal.contains(other))
            .forEach(equal::add);
      }
    }
    return equal.stream()
        .flatMap(
            value ->
                catalogTable(value)
                    .filter(
                        table ->
                            table.ref().name().name().equals(name)
                                && column(table, "oid").equals(value))
                    .stream())
        .toList();
  }

  private Optional<From.Table> catalogTable(Expr value) {
    return value instanceof Expr.ColumnRef column
            && lineage.source(column) instanceof From.Table table
            && isCatalog(table)
        ? Optional.of(table)
        : Optional.empty();
  }

  private static boolean isCatalog(From.Table table) {
    return table.ref().name().schema().equals(Introspection.PG_CATALOG);
  }

  private static Expr.ColumnRef column(From.Table table, String name) {
    TableColumn column = table.schema().column(name).orElseThrow();
    return new Expr.ColumnRef(table.id(), column.id(), column.type());
  }
}
