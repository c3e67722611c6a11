package io.lakegate.lake.change;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.KeySql;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.duckdb.DuckDbSession;
import io.lakegate.lake.duckdb.Row;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;

/** The SQL with which rows are matched by one key. */
record KeyEntries(KeySql key) {
  /** More values than this are looked up as a range. */
  private static final int MAX_LISTED = 1000;

  /** The rows of a relation that have the key, as the carried columns and {@link #parts}. */
  String of(String relation, String carried) {
    List<String> tests = new ArrayList<>();
    List<String> items = new ArrayList<>();
    if (key.condition() != null) {
      tests.add(key.condition());
    }
    for (KeySql.Part part : key.parts()) {
      items.add(part.sql() + " AS k" + items.size());
      if (!key.nullsAreEqual()) {
        tests.add("k" + (items.size() - 1) + " IS NOT NULL");
      }
    }
    return "(SELECT %s, %s FROM %s WHERE %s)"
        .formatted(
            String.join(", ", items),
            carried,
            relation,
            tests.isEmpty() ? "true" : String.join(" AND ", tests));
  }

  String parts() {
    return each("k#", ", ");
  }

  /** Whether the entries that go by the names {@code a} and {@code b} are of one key. */
  String same() {
    return each(key.nullsAreEqual() ? "a.k# IS NOT DISTINCT FROM b.k#" : "a.k# = b.k#", " AND ");
  }

  String each(String template, String separator) {
    return IntStream.range(0, key.parts().size())
        .mapToObj(i -> template.replace("#", Integer.toString(i)))
        .collect(joining(separator));
  }

  /** Admits each stored row that can have the key of one of the entries. */
  ScanFilter filter(DuckDbSession session, String entries) {
    List<ScanFilter> terms = new ArrayList<>();
    for (int i = 0; i < key.parts().size(); i++) {
      TableColumn column = key.parts().get(i).column();
      if (column != null && canFilter(column.type())) {
        terms.add(filter(session, entries, "k" + i, column));
      }
    }
    return terms.isEmpty() && session.query("FROM " + entries + " LIMIT 1", row -> true).isEmpty()
        ? ScanFilter.NONE
        : ScanFilter.and(terms);
  }

  /** Filters take no NaN, and know nothing of nested values. */
  static boolean canFilter(DataType type) {
    return !type.kind().isFloat() && type.fields().isEmpty();
  }

  private static ScanFilter filter(
      DuckDbSession session, String entries, String part, TableColumn column) {
    List<Optional<Object>> found =
        session.query(
            "SELECT DISTINCT " + part + " FROM " + entries + " LIMIT " + (MAX_LISTED + 1),
            row -> value(row, 1, column.type()));
    ScanFilter nulls = new ScanFilter.IsNull(column.id());
    if (found.size() > MAX_LISTED) {
      return session
          .query(
              "SELECT min(%s), max(%1$s), count(*) - count(%1$s) FROM %s".formatted(part, entries),
              row ->
                  ScanFilter.or(
                      List.of(
                          ScanFilter.and(
                              List.of(
                                  bound(row, 1, Operator.GE, column),
                                  bound(row, 2, Operator.LE, column))),
                          row.getLong(3) > 0 ? nulls : ScanFilter.NONE)))
          .get(0);
    }
    List<Object> values = found.stream().flatMap(Optional::stream).toList();
    return ScanFilter.or(
        List.of(
            values.isEmpty() ? ScanFilter.NONE : new ScanFilter.In(column.id(), values),
            values.size() < found.size() ? nulls : ScanFilter.NONE));
  }

  private static ScanFilter bound(Row row, int index, Operator operator, TableColumn column) {
    return new ScanFilter.Compare(
        column.id(), operator, value(row, index, column.type()).orElseThrow());
  }

  /** In the Java class of the type's kind. */
  static Optional<Object> value(Row row, int index, DataType type) {
    return Optional.ofNullable(row.getObject(index))
        .map(
            value ->
                switch (type.kind()) {
                  case SMALLINT, INTEGER -> (Object) ((Number) value).longValue();
                  case UUID -> UUID.fromString(value.toString());
                  case BYTEA -> ByteBuffer.wrap((byte[]) value);
                  default -> value;
                });
  }
}
