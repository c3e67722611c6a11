package io.lakegate.pipeline.catalog;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Declarations;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables of {@code pg_catalog} that describe schemas, relations and columns. */
final class RelationRows {
  private static final long PG_CLASS = 1259;
  private static final long PG_ATTRDEF = 2604;
  private static final int PAGE_BYTES = 8192;

  private RelationRows() {}

  static Map<String, CatalogRows> all() {
    CatalogRows statistics =
        (lake, wanted) ->
            lake.relations(wanted).filter(Relation::isTable).map(RelationRows::statistics);
    return Map.of(
        "pg_namespace", (lake, wanted) -> lake.schemas().stream().map(RelationRows::namespace),
        "pg_class",
            (lake, wanted) ->
                Stream.concat(
                    lake.relations(wanted).map(RelationRows::relation),
                    DeclarationRows.relations(lake, wanted)),
        "pg_attribute",
            (lake, wanted) ->
                lake.relations(wanted)
                    .flatMap(
                        each -> each.attributes().stream().map(column -> attribute(each, column))),
        "pg_description", (lake, wanted) -> lake.relations(wanted).flatMap(RelationRows::comments),
        "pg_depend", (lake, wanted) -> lake.relations(wanted).flatMap(each -> needs(lake, each)),
        "pg_tables",
            (lake, wanted) ->
                lake.relations(wanted).filter(each -> !each.view()).map(RelationRows::table),
        "pg_views",
            (lake, wanted) ->
                lake.relations(wanted).filter(Relation::view).map(each -> view(lake, each)),
        "pg_stat_all_tables", statistics,
        "pg_stat_user_tables", statistics);
  }

  private static Row namespace(Inventory.Schema schema) {
    return new Row()
        .with("oid", schema.oid())
        .with("nspname", schema.name())
        .with("nspowner", Inventory.OWNER_OID);
  }

  private static Row relation(Relation relation) {
    return new Row()
        .with("oid", relation.oid())
        .with("relname", relation.name())
        .with("relnamespace", relation.schema().oid())
        .with("relowner", Inventory.OWNER_OID)
        .with("relpersistence", "p")
        .with("relkind", relation.view() ? "v" : "r")
        .with("relispopulated", true)
        .with("relreplident", "d")
        .withLazy("relhasindex", () -> !declared(relation).indexes().isEmpty())
        .withLazy("relchecks", () -> declared(relation).checks().size())
        // psql looks for the foreign keys from and to a table only if it has triggers.
        .withLazy(
            "relhastriggers",
            () ->
                !declared(relation).foreignKeys().isEmpty() || !declared(relation).keys().isEmpty())
        .withLazy("relnatts", () -> relation.attributes().size())
        .withLazy("reltuples", () -> (float) relation.details().get().rows())
        .withLazy(
            "relpages",
            () ->
                Math.min(
                    Integer.MAX_VALUE,
                    (relation.details().get().bytes() + PAGE_BYTES - 1) / PAGE_BYTES));
  }

  private static Declarations declared(Relation relation) {
    return relation.details().get().declared();
  }

  private static Row attribute(Relation relation, Relation.Attribute attribute) {
    PgType type = attribute.type();
    Counter counter = attribute.declaration().counter();
    boolean identity = counter != null && counter.identity();
    return new Row()
        .with("attrelid", relation.oid())
        .with("attname", attribute.column().name())
        .with("atttypid", type.oid())
        .with("attstattarget", -1)
        .with("attlen", type.length())
        .with("attnum", attribute.number())
        .with("attndims", type.element() == 0 ? 0 : 1)
        .with("attcacheoff", -1)
        .with("atttypmod", attribute.modifier())
        .with("attbyval", type.byValue())
        .with("attalign", type.alignment())
        .with("attstorage", type.storage())
        .with("attnotnull", attribute.column().required())
        .with(
            "atthasdef",
            attribute.declaration().defaultValue() != null || (counter != null && !identity))
        .with(
            "attidentity",
            counter == null || !identity ? "" : counter.kind() == Counter.Kind.ALWAYS ? "a" : "d")
        .with("attislocal", true)
        .with("attcollation", type.collation());
  }

  /** Tells a dump which column a sequence belongs to, and what has to come before a view. */
  private static Stream<Row> needs(Inventory lake, Relation relation) {
    if (!relation.isTable()) {
      return lake.namedBy(relation).map(named -> dependency(relation.oid(), named.oid(), "n"));
    }
    return DeclarationRows.sequences(new Declared(lake, relation))
        .flatMap(
            sequence -> {
              Relation.Attribute column = requireNonNull(sequence.column());
              boolean identity = requireNonNull(column.declaration().counter()).identity();
              Row owned =
                  dependency(sequence.oid(), relation.oid(), identity ? "i" : "a")
                      .with("refobjsubid", column.number());
              long nextval = sequence.owner().oid('d', column.column().name());
              return identity
                  ? Stream.of(owned)
                  : Stream.of(
                      owned, dependency(nextval, sequence.oid(), "n").with("classid", PG_ATTRDEF));
            });
  }

  private static Row dependency(long oid, long on, String type) {
    return new Row()
        .with("classid", PG_CLASS)
        .with("objid", oid)
        .with("refclassid", PG_CLASS)
        .with("refobjid", on)
        .with("deptype", type);
  }

  private static Stream<Row> comments(Relation relation) {
    return Stream.concat(
        comment(relation, 0, relation.details().get().comment()),
        relation.attributes().stream()
            .flatMap(each -> comment(relation, each.number(), each.comment())));
  }

  private static Stream<Row> comment(Relation relation, int column, @Nullable String text) {
    return text == null
        ? Stream.empty()
        : Stream.of(
            new Row()
                .with("objoid", relation.oid())
                .with("classoid", PG_CLASS)
                .with("objsubid", column)
                .with("description", text));
  }

  private static Row table(Relation relation) {
    return new Row()
        .with("schemaname", relation.schema().name())
        .with("tablename", relation.name())
        .with("tableowner", Inventory.OWNER)
        .withLazy("hasindexes", () -> !declared(relation).indexes().isEmpty())
        .with("hasrules", false)
        .with("hastriggers", false)
        .with("rowsecurity", false);
  }

  private static Row view(Inventory lake, Relation relation) {
    return new Row()
        .withLazy("definition", () -> lake.definition(relation))
        .with("schemaname", relation.schema().name())
        .with("viewname", relation.name())
        .with("viewowner", Inventory.OWNER);
  }

  private static Row statistics(Relation relation) {
    return new Row()
        .with("relid", relation.oid())
        .with("schemaname", relation.schema().name())
        .with("relname", relation.name())
        .withLazy("n_live_tup", () -> Math.max(0, relation.details().get().rows()));
  }
}
