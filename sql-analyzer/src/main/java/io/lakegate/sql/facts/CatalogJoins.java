package io.lakegate.sql.facts;

import io.lakegate.api.scan.ScanFilter;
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
import java.util.Set;

/**
 * Tools name a table in {@code pg_class} and {@code pg_namespace}, and reach its columns and
 * comments by joining on OIDs. This carries the names across those joins, so that a question about
 * one table does not load them all.
 */
record CatalogJoins(Lineage lineage) {
  private static final Map<String, String> RELATION_KEYS =
      Map.of(
          "pg_class",
          "oid",
          "pg_attribute",
          "attrelid",
          "pg_description",
          "objoid",
          "pg_constraint",
          "conrelid",
          "pg_index",
          "indrelid",
          "pg_attrdef",
          "adrelid");

  /** The columns that can hold the OID of an index or a sequence. */
  private static final Set<String> PART_KEYS =
      Set.of(
          "oid",
          "indexrelid",
          "conindid",
          "seqrelid",
          "objid",
          "refobjid",
          "objoid",
          "attrelid",
          "tgconstrindid");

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
    String name = table.ref().name().name();
    String key = RELATION_KEYS.get(name);
    Map<Expr.ColumnRef, Expr> same = new HashMap<>();
    if (!isCatalog(table)) {
      return known;
    } else if (key != null) {
      same.putAll(names(column(table, key), table, Introspection.RELATION_NAME, known));
    } else if (name.equals("pg_sequence")) {
      ownerOfSequence(table, known)
          .ifPresent(owner -> same.putAll(names(owner, table, Introspection.RELATION_NAME, known)));
    }
    Knowledge more = known;
    for (Expr equal :
        name.equals("pg_class") ? equal(column(table, "oid"), known) : List.<Expr>of()) {
      From.Table other = catalogTable(equal).orElse(null);
      String joined =
          other == null
              ? "oid"
              : other.schema().column(((Expr.ColumnRef) equal).slot()).orElseThrow().name();
      if (other != null
          && joined.equals("indexrelid")
          && other.schema().column("indrelid").isPresent()) {
        Expr.ColumnRef owner = column(other, "indrelid");
        same.put(owner, new Expr.ColumnRef(table.id(), Introspection.OWNER_OID, owner.type()));
        same.putAll(names(owner, table, Introspection.OWNER_NAME, known));
      } else if (!PART_KEYS.contains(joined)) {
        more = more.and(isNot(table, "i")).and(isNot(table, "S"));
      }
    }
    return more.defining(same);
  }

  private static Expr isNot(From.Table relation, String kind) {
    Expr column = column(relation, "relkind");
    return new Expr.Compare(ScanFilter.Operator.NE, column, new Expr.Literal(column.type(), kind));
  }

  /** The table whose column's sequence a row is asked to be, by {@code pg_get_serial_sequence}. */
  private Optional<Expr.ColumnRef> ownerOfSequence(From.Table sequence, Knowledge known) {
    List<Expr.ColumnRef> owners = new ArrayList<>();
    for (Knowledge.Fact fact : known.facts()) {
      if (fact.condition() instanceof Expr.Compare test
          && test.operator() == ScanFilter.Operator.EQ
          && test.left().equals(column(sequence, "seqrelid"))
          && test.right().anyMatch(Expr.Literal.of("pg_get_serial_sequence")::equals)) {
        test.right()
            .forEach(
                part ->
                    catalogTable(part)
                        .filter(table -> table.ref().name().name().equals("pg_attribute"))
                        .map(table -> column(table, "attrelid"))
                        .filter(part::equals)
                        .ifPresent(owners::add));
      }
    }
    return owners.stream().findFirst();
  }

  /** Lets the names of the relation with this OID, and of its schema, stand for a table's own. */
  private Map<Expr.ColumnRef, Expr> names(
      Expr.ColumnRef oid, From.Table table, int nameField, Knowledge known) {
    Map<Expr.ColumnRef, Expr> same = new HashMap<>();
    for (From.Table relation : joined(oid, "pg_class", known)) {
      Expr.ColumnRef schema = column(relation, "relnamespace");
      same.put(
          column(relation, "relname"), new Expr.ColumnRef(table.id(), nameField, DataType.TEXT));
      same.put(schema, new Expr.ColumnRef(table.id(), Introspection.SCHEMA_OID, schema.type()));
      for (From.Table namespace : joined(schema, "pg_namespace", known)) {
        same.put(
            column(namespace, "nspname"),
            new Expr.ColumnRef(table.id(), Introspection.SCHEMA_NAME, DataType.TEXT));
      }
    }
    return same;
  }

  /** Whether all that the clause reads are catalogs. */
  static boolean readsCatalogs(From from) {
    return from instanceof From.Join join
        ? readsCatalogs(join.left()) && readsCatalogs(join.right())
        : from instanceof From.Table table && isCatalog(table);
  }

  private static List<Expr> equal(Expr.ColumnRef start, Knowledge known) {
    List<Expr> equal = new ArrayList<>(List.of(start));
    for (int i = 0; i < equal.size(); i++) {
      if (equal.get(i) instanceof Expr.ColumnRef column) {
        known.equals().getOrDefault(column, List.of()).stream()
            .filter(other -> !equal.contains(other))
            .forEach(equal::add);
      }
    }
    return equal;
  }

  /** The mentions of a catalog table whose {@code oid} has this column's value. */
  private List<From.Table> joined(Expr.ColumnRef start, String name, Knowledge known) {
    return equal(start, known).stream()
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
