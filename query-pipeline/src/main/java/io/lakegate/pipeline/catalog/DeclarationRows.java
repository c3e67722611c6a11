package io.lakegate.pipeline.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.TableName;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe constraints, indexes, defaults and sequences. */
final class DeclarationRows {
  private static final long BTREE_METHOD = 403;

  static final Map<String, Long> INDEX_METHODS =
      Map.of(
          Index.BTREE,
          BTREE_METHOD,
          "hash",
          405L,
          "gist",
          783L,
          "gin",
          2742L,
          "brin",
          3580L,
          "spgist",
          4000L);

  private static final Map<String, String> ACTIONS =
      Map.of(
          "NO ACTION", "a", "RESTRICT", "r", "CASCADE", "c", "SET NULL", "n", "SET DEFAULT", "d");

  private DeclarationRows() {}

  static Map<String, CatalogRows> all() {
    return Map.of(
        "pg_constraint", each(table -> table.constraints().map(one -> constraint(table, one))),
        "pg_index", each(table -> table.all().indexes().stream().map(one -> index(table, one))),
        "pg_indexes", each(table -> table.all().indexes().stream().map(one -> listed(table, one))),
        "pg_attrdef", each(DeclarationRows::defaults),
        "pg_sequence", each(table -> sequences(table).map(DeclarationRows::sequence)),
        "pg_sequences", each(table -> sequences(table).map(DeclarationRows::sequence)));
  }

  static CatalogRows each(Function<Declared, Stream<Row>> rows) {
    return (lake, wanted) -> Declared.tables(lake, wanted).flatMap(rows);
  }

  static Stream<Declared.Part> sequences(Declared table) {
    return table.parts().filter(part -> part.index() == null);
  }

  /**
   * The rows of {@code pg_class} for indexes and sequences. Only a table's metadata has them, so
   * none is read where the query names tables, or asks for other kinds.
   */
  static Stream<Row> relations(Inventory lake, CatalogFilter wanted) {
    Optional<List<Object>> oids = wanted.oids();
    if (oids.isPresent()) {
      return oids.get().stream()
          .flatMap(oid -> Declared.part(lake, (Long) oid).stream())
          .map(DeclarationRows::relation);
    } else if (!wanted.admitsKind("i") && !wanted.admitsKind("S")) {
      return Stream.empty();
    }
    Optional<List<Object>> names = wanted.names();
    if (names.isPresent()
        && lake.relations(wanted)
            .map(Relation::name)
            .collect(Collectors.<Object>toSet())
            .containsAll(names.get())) {
      return Stream.empty();
    }
    return Declared.tables(lake, wanted.ofOwners())
        .flatMap(Declared::parts)
        .map(DeclarationRows::relation);
  }

  private static Row relation(Declared.Part part) {
    Index index = part.index();
    return new Row()
        .with("oid", part.oid())
        .with("relname", part.name())
        .with("relnamespace", part.owner().table().schema().oid())
        .with("relowner", Inventory.OWNER_OID)
        .with("relam", index == null ? 0 : INDEX_METHODS.getOrDefault(index.method(), BTREE_METHOD))
        .with(
            "relpersistence",
            part.owner().table().schema().name().equals(TableName.TEMP_SCHEMA) ? "t" : "p")
        .with("relkind", index == null ? "S" : "i")
        .with("relispopulated", true)
        .with("relreplident", "n")
        .with("relnatts", index == null ? 0 : index.parts().size());
  }

  private static Row constraint(Declared table, Declared.Constraint constraint) {
    Row row =
        new Row()
            .with("oid", table.oid(constraint))
            .with("conname", constraint.name())
            .with("connamespace", table.table().schema().oid())
            .with("contype", constraint.type())
            .with("condeferrable", !constraint.deferral().isEmpty())
            .with("condeferred", constraint.deferral().endsWith("DEFERRED"))
            .with("convalidated", constraint.check() == null || constraint.check().validated())
            .with("conrelid", table.table().oid())
            .with("conindid", constraint.index() == null ? 0 : table.oid(constraint.index()))
            .with("confupdtype", " ")
            .with("confdeltype", " ")
            .with("confmatchtype", " ")
            .with("conislocal", true)
            .with("connoinherit", constraint.check() == null)
            .with("conkey", numbers(table, constraint.columns()))
            .with(
                "conbin",
                constraint.check() == null
                    ? null
                    : "(" + table.sql(constraint.check().condition()) + ")");
    Declared.Reference reference = constraint.reference();
    if (reference == null) {
      return row;
    }
    Declared parent = reference.parent();
    return row.with("confrelid", parent.table().oid())
        .with("conindid", reference.unique().map(parent::oid).orElse(0L))
        .with("confkey", numbers(parent, reference.key().referenced()))
        .with("confupdtype", ACTIONS.get(reference.key().onUpdate()))
        .with("confdeltype", ACTIONS.get(reference.key().onDelete()))
        .with("confmatchtype", "s");
  }

  private static List<Long> numbers(Declared table, List<Integer> ids) {
    return ids.stream().map(id -> (long) table.column(id).number()).toList();
  }

  private static Row index(Declared table, Index index) {
    List<Index.Part> parts = index.parts();
    String expressions =
        parts.stream()
            .filter(part -> part.value().column().isEmpty())
            .map(table::sql)
            .collect(joining(", "));
    return new Row()
        .with("indexrelid", table.oid(index))
        .with("indrelid", table.table().oid())
        .with("indnatts", parts.size())
        .with("indnkeyatts", parts.size())
        .with("indisunique", index.unique())
        .with("indnullsnotdistinct", !index.nullsDistinct())
        .with("indisprimary", index.kind() == Index.Kind.PRIMARY_KEY)
        .with("indimmediate", true)
        .with("indisvalid", true)
        .with("indisready", true)
        .with("indislive", true)
        .with(
            "indkey",
            parts.stream()
                .map(part -> part.value().column())
                .map(id -> id.isEmpty() ? 0L : table.column(id.getAsInt()).number())
                .toList())
        .with("indcollation", Collections.nCopies(parts.size(), 0L))
        .with("indclass", Collections.nCopies(parts.size(), 0L))
        .with("indoption", parts.stream().map(part -> part.descending() ? 3L : 0L).toList())
        .with("indexprs", expressions.isEmpty() ? null : expressions)
        .with("indpred", index.where() == null ? null : "(" + table.sql(index.where()) + ")");
  }

  private static Row listed(Declared table, Index index) {
    return new Row()
        .with("schemaname", table.table().schema().name())
        .with("tablename", table.table().name())
        .with("indexname", index.name())
        .with("indexdef", table.definition(index));
  }

  private static Stream<Row> defaults(Declared table) {
    return table.table().attributes().stream()
        .flatMap(
            column ->
                table.defaultOf(column).stream()
                    .map(
                        sql ->
                            new Row()
                                .with("oid", table.oid('d', column.column().name()))
                                .with("adrelid", table.table().oid())
                                .with("adnum", column.number())
                                .with("adbin", sql)));
  }

  private static Row sequence(Declared.Part part) {
    Relation.Attribute column = requireNonNull(part.column());
    Counter counter = requireNonNull(column.declaration().counter());
    return new Row()
        .with("seqrelid", part.oid())
        .with("seqtypid", column.type().oid())
        .with("seqstart", counter.start())
        .with("seqincrement", counter.increment())
        .with("seqmax", counter.max())
        .with("seqmin", counter.min())
        .with("seqcache", 1)
        .with("schemaname", part.owner().table().schema().name())
        .with("sequencename", part.name())
        .with("sequenceowner", Inventory.OWNER)
        .with("data_type", column.type().oid())
        .with("start_value", counter.start())
        .with("min_value", counter.min())
        .with("max_value", counter.max())
        .with("increment_by", counter.increment())
        .with("cycle", false)
        .with("cache_size", 1);
  }

  static Optional<String> constraintDefinition(Inventory lake, long oid, boolean pretty) {
    return Declared.ownerOf(lake, oid)
        .flatMap(
            table ->
                table
                    .constraints()
                    .filter(each -> table.oid(each) == oid)
                    .findFirst()
                    .map(each -> table.definition(each, pretty)));
  }

  /** The whole statement for the number 0, and otherwise that part of the index. */
  static Optional<String> indexDefinition(Inventory lake, long oid, long number) {
    return Declared.part(lake, oid)
        .filter(part -> part.index() != null)
        .map(
            part -> {
              Index index = requireNonNull(part.index());
              if (number == 0) {
                return part.owner().definition(index);
              }
              return number < 0 || number > index.parts().size()
                  ? ""
                  : part.owner().sql(index.parts().get((int) number - 1));
            });
  }

  static Optional<String> serialSequence(Inventory lake, String table, String column) {
    return lake.relation(new ObjectNames(lake).existing("regclass", table))
        .flatMap(
            relation ->
                new Declared(lake, relation)
                    .sequence(
                        relation.attributes().stream()
                            .filter(each -> each.column().name().equals(column))
                            .findFirst()
                            .orElseThrow(
                                () ->
                                    ObjectNames.missing(
                                        ErrorCode.UNDEFINED_COLUMN, "column", column))))
        .map(Declared.Part::qualifiedName);
  }
}
