package io.lakegate.pipeline.catalog;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Index;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The views of PostgreSQL's {@code information_schema} on constraints and sequences. */
final class ConstraintViews {
  private ConstraintViews() {}

  static Map<String, CatalogRows> all() {
    // Their table is the one that a foreign key refers to, so it narrows nothing.
    CatalogRows usedColumns = each(ConstraintViews::usedColumns);
    CatalogRows usedTables = each(ConstraintViews::usedTable);
    return Map.of(
        "table_constraints", each((table, one) -> Stream.of(constraint(table, one))),
        "key_column_usage", each(ConstraintViews::keyColumns),
        "check_constraints", each(ConstraintViews::check),
        "referential_constraints", each(ConstraintViews::reference),
        "constraint_column_usage", (lake, wanted) -> usedColumns.of(lake, CatalogFilter.ALL),
        "constraint_table_usage", (lake, wanted) -> usedTables.of(lake, CatalogFilter.ALL),
        "sequences", DeclarationRows.each(ConstraintViews::sequences));
  }

  private static CatalogRows each(BiFunction<Declared, Declared.Constraint, Stream<Row>> rows) {
    return DeclarationRows.each(
        table -> table.constraints().flatMap(one -> rows.apply(table, one)));
  }

  private static Row named(Declared owner, Declared.Constraint constraint, Declared table) {
    return InformationSchema.named(table.lake(), table.table())
        .with("constraint_catalog", table.lake().user().database())
        .with("constraint_schema", owner.table().schema().name())
        .with("constraint_name", constraint.name());
  }

  private static Row constraint(Declared table, Declared.Constraint constraint) {
    Index index = constraint.index();
    return named(table, constraint, table)
        .with("constraint_type", constraint.sqlType())
        .with("is_deferrable", InformationSchema.yesOrNo(!constraint.deferral().isEmpty()))
        .with(
            "initially_deferred",
            InformationSchema.yesOrNo(constraint.deferral().endsWith("DEFERRED")))
        .with("enforced", InformationSchema.yesOrNo(constraint.reference() == null))
        .with(
            "nulls_distinct",
            index == null || index.kind() == Index.Kind.PRIMARY_KEY
                ? null
                : InformationSchema.yesOrNo(index.nullsDistinct()));
  }

  private static Stream<Row> keyColumns(Declared table, Declared.Constraint constraint) {
    Declared.Reference reference = constraint.reference();
    return IntStream.range(0, constraint.check() == null ? constraint.columns().size() : 0)
        .mapToObj(
            i ->
                named(table, constraint, table)
                    .with("column_name", table.name(constraint.columns().get(i)))
                    .with("ordinal_position", i + 1)
                    .with(
                        "position_in_unique_constraint",
                        reference == null ? null : reference.positionInKey(i)));
  }

  private static Stream<Row> check(Declared table, Declared.Constraint constraint) {
    return Stream.ofNullable(constraint.check())
        .map(
            check ->
                named(table, constraint, table)
                    .with("check_clause", "((" + table.sql(check.condition()) + "))"));
  }

  private static Stream<Row> reference(Declared table, Declared.Constraint constraint) {
    return Stream.ofNullable(constraint.reference())
        .map(
            reference ->
                named(table, constraint, table)
                    .with("unique_constraint_catalog", table.lake().user().database())
                    .with("unique_constraint_schema", reference.key().table().schema())
                    .with(
                        "unique_constraint_name",
                        reference.unique().filter(Index::constraint).map(Index::name).orElse(null))
                    .with("match_option", "NONE")
                    .with("update_rule", reference.key().onUpdate())
                    .with("delete_rule", reference.key().onDelete()));
  }

  private static Stream<Row> usedColumns(Declared table, Declared.Constraint constraint) {
    Declared.Reference reference = constraint.reference();
    Declared used = reference == null ? table : reference.parent();
    return (reference == null ? constraint.columns() : reference.key().referenced())
        .stream().map(id -> named(table, constraint, used).with("column_name", used.name(id)));
  }

  private static Stream<Row> usedTable(Declared table, Declared.Constraint constraint) {
    Declared.Reference reference = constraint.reference();
    return constraint.check() != null
        ? Stream.empty()
        : Stream.of(named(table, constraint, reference == null ? table : reference.parent()));
  }

  /** As in PostgreSQL, those of identity columns are left out. */
  private static Stream<Row> sequences(Declared table) {
    return table.table().attributes().stream()
        .filter(
            column ->
                column.declaration().counter() != null
                    && !column.declaration().counter().identity())
        .map(
            column -> {
              Counter counter = requireNonNull(column.declaration().counter());
              return new Row()
                  .with("sequence_catalog", table.lake().user().database())
                  .with("sequence_schema", table.table().schema().name())
                  .with("sequence_name", counter.name())
                  .with("data_type", column.type().sqlName())
                  .with(
                      "numeric_precision",
                      column.type().length() < 0 ? null : column.type().length() * Byte.SIZE)
                  .with("numeric_precision_radix", 2)
                  .with("numeric_scale", 0)
                  .with("start_value", Long.toString(counter.start()))
                  .with("minimum_value", Long.toString(counter.min()))
                  .with("maximum_value", Long.toString(counter.max()))
                  .with("increment", Long.toString(counter.increment()))
                  .with("cycle_option", "NO");
            });
  }

  /** Adds what the view of columns says of a default and an identity. */
  static Row describe(Row row, Declared table, Relation.Attribute column) {
    Counter counter = column.declaration().counter();
    row.with("column_default", table.defaultOf(column).orElse(null));
    if (column.declaration().timePrecision() != null) {
      row.with("datetime_precision", column.declaration().timePrecision());
    }
    if (counter == null || !counter.identity()) {
      return row.with("is_identity", "NO");
    }
    return row.with("is_identity", "YES")
        .with(
            "identity_generation", counter.kind() == Counter.Kind.ALWAYS ? "ALWAYS" : "BY DEFAULT")
        .with("identity_start", Long.toString(counter.start()))
        .with("identity_increment", Long.toString(counter.increment()))
        .with("identity_maximum", Long.toString(counter.max()))
        .with("identity_minimum", Long.toString(counter.min()));
  }
}
