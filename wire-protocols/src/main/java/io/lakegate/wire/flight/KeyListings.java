package io.lakegate.wire.flight;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of Flight SQL's commands on primary and foreign keys. A null name stands for any. */
record KeyListings(CatalogReader lake) {
  /** PostgreSQL's letters for the actions, at the numbers that Flight SQL gives them. */
  private static final String RULES = "crnad";

  List<List<@Nullable Object>> primary(
      @Nullable String catalog, @Nullable String schema, String table) {
    String own = lake.catalog();
    return lake
        .rows(
            """
            SELECT n.nspname, c.relname, a.attname, array_position(k.conkey, a.attnum), k.conname
            FROM pg_catalog.pg_constraint k
            JOIN pg_catalog.pg_class c ON c.oid = k.conrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
            WHERE k.contype = 'p' AND ($1 IS NULL OR n.nspname = $1) AND c.relname = $2
            ORDER BY 1, 4""",
            schema,
            table)
        .stream()
        .filter(row -> catalog == null || catalog.equals(own))
        .map(
            row ->
                Listings.row(
                    own, row.get(0), row.get(1), row.get(2), number(row.get(3)), row.get(4)))
        .toList();
  }

  /** The end of a foreign key that a command asks about. */
  record End(@Nullable String catalog, @Nullable String schema, @Nullable String table) {
    static final End ANY = new End(null, null, null);
  }

  List<List<@Nullable Object>> foreign(End parent, End child) {
    String own = lake.catalog();
    return lake
        .rows(
            """
            SELECT pn.nspname, p.relname, pa.attname, n.nspname, c.relname, a.attname,
              array_position(k.conkey, a.attnum), k.conname, u.conname, k.confupdtype, k.confdeltype
            FROM pg_catalog.pg_constraint k
            JOIN pg_catalog.pg_class c ON c.oid = k.conrelid
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
            JOIN pg_catalog.pg_class p ON p.oid = k.confrelid
            JOIN pg_catalog.pg_namespace pn ON pn.oid = p.relnamespace
            JOIN pg_catalog.pg_attribute pa ON pa.attrelid = p.oid
            LEFT JOIN pg_catalog.pg_constraint u ON u.conindid = k.conindid AND u.contype IN ('p', 'u')
            WHERE k.contype = 'f' AND pa.attnum = k.confkey[array_position(k.conkey, a.attnum)]
              AND ($1 IS NULL OR pn.nspname = $1) AND ($2 IS NULL OR p.relname = $2)
              AND ($3 IS NULL OR n.nspname = $3) AND ($4 IS NULL OR c.relname = $4)
            ORDER BY 1, 2, 4, 5, 8, 7""",
            parent.schema(),
            parent.table(),
            child.schema(),
            child.table())
        .stream()
        .filter(
            row ->
                Stream.of(parent, child)
                    .allMatch(end -> end.catalog() == null || end.catalog().equals(own)))
        .map(
            row ->
                Listings.row(
                    own,
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    own,
                    row.get(3),
                    row.get(4),
                    row.get(5),
                    number(row.get(6)),
                    row.get(7),
                    row.get(8),
                    RULES.indexOf(requireNonNull(row.get(9))),
                    RULES.indexOf(requireNonNull(row.get(10)))))
        .toList();
  }

  private static int number(@Nullable String text) {
    return Integer.parseInt(requireNonNull(text));
  }
}
