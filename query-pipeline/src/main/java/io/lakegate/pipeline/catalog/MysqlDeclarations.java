package io.lakegate.pipeline.catalog;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.StoredExpression;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What one table declares, as MySQL's {@code information_schema} and {@code SHOW} have it. */
record MysqlDeclarations(Declared table) {
  private static final Pattern NOW =
      Pattern.compile("(?i)(?:current_timestamp|now|localtimestamp|localtime)(?:\\((\\d?)\\))?");
  private static final Pattern NUMBER = Pattern.compile("[-+]?[\\d.]+");

  /** The most that a key of MySQL holds. */
  private static final int KEY_CHARACTERS = 768;

  /** Empty for a view of something else. */
  static Optional<Stream<Row>> rows(String view, Inventory lake, CatalogFilter wanted) {
    Map<String, Function<MysqlDeclarations, Stream<Row>>> views =
        Map.of(
            "statistics", MysqlDeclarations::statistics,
            "table_constraints", MysqlDeclarations::constraints,
            "key_column_usage", MysqlDeclarations::keyColumns,
            "check_constraints", MysqlDeclarations::checks,
            "referential_constraints", MysqlDeclarations::references);
    return Optional.ofNullable(views.get(view))
        .map(rows -> Declared.tables(lake, wanted).map(MysqlDeclarations::new).flatMap(rows));
  }

  /** In MySQL's order: the primary key, the other keys, the rest. */
  private Stream<Index> indexes() {
    return table.all().indexes().stream().sorted(Comparator.comparing(Index::kind));
  }

  private static String name(Index index) {
    return index.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY" : index.name();
  }

  private Row named(String constraint) {
    return MysqlSchema.named(table.table())
        .with("CONSTRAINT_CATALOG", MysqlSchema.CATALOG)
        .with("CONSTRAINT_SCHEMA", table.table().schema().name())
        .with("CONSTRAINT_NAME", constraint);
  }

  private Stream<Row> statistics() {
    return indexes()
        .flatMap(index -> IntStream.range(0, index.parts().size()).mapToObj(i -> part(index, i)));
  }

  private Row part(Index index, int number) {
    Index.Part part = index.parts().get(number);
    OptionalInt id = part.value().column();
    return MysqlSchema.named(table.table())
        .with("NON_UNIQUE", index.unique() ? 0 : 1)
        .with("INDEX_SCHEMA", table.table().schema().name())
        .with("INDEX_NAME", name(index))
        .with("SEQ_IN_INDEX", number + 1)
        .with("COLUMN_NAME", id.isPresent() ? table.name(id.getAsInt()) : null)
        .with("COLLATION", part.descending() ? "D" : "A")
        .with(
            "NULLABLE",
            id.isPresent() && table.column(id.getAsInt()).column().required() ? "" : "YES")
        .with("INDEX_TYPE", index.method().toUpperCase(Locale.ROOT))
        .with("COMMENT", "")
        .with("INDEX_COMMENT", "")
        .with("IS_VISIBLE", "YES")
        .with("EXPRESSION", id.isPresent() ? null : sql(part.value()));
  }

  private Stream<Row> constraints() {
    return Stream.concat(
        indexes()
            .filter(Index::unique)
            .map(
                key ->
                    named(name(key))
                        .with(
                            "CONSTRAINT_TYPE",
                            key.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY KEY" : "UNIQUE")
                        .with("ENFORCED", "YES")),
        table
            .constraints()
            .filter(each -> each.index() == null)
            .map(
                each ->
                    named(each.name())
                        .with("CONSTRAINT_TYPE", each.sqlType())
                        .with("ENFORCED", each.check() == null ? "NO" : "YES")));
  }

  private Stream<Row> keyColumns() {
    List<Row> rows = new ArrayList<>();
    indexes()
        .filter(Index::unique)
        .forEach(key -> rows.addAll(columns(name(key), key.columns().orElse(List.of()))));
    table
        .references()
        .forEach(
            reference -> {
              Declarations.ForeignKey key = reference.key();
              List<Row> columns = columns(key.name(), key.columns());
              for (int i = 0; i < columns.size(); i++) {
                rows.add(
                    columns
                        .get(i)
                        .with("POSITION_IN_UNIQUE_CONSTRAINT", reference.positionInKey(i))
                        .with("REFERENCED_TABLE_SCHEMA", key.table().schema())
                        .with("REFERENCED_TABLE_NAME", key.table().name())
                        .with(
                            "REFERENCED_COLUMN_NAME",
                            reference.parent().name(key.referenced().get(i))));
              }
            });
    return rows.stream();
  }

  private List<Row> columns(String constraint, List<Integer> ids) {
    return IntStream.range(0, ids.size())
        .mapToObj(
            i ->
                named(constraint)
                    .with("COLUMN_NAME", table.name(ids.get(i)))
                    .with("ORDINAL_POSITION", i + 1))
        .toList();
  }

  private Stream<Row> checks() {
    return table.all().checks().stream()
        .map(check -> named(check.name()).with("CHECK_CLAUSE", "(" + sql(check.condition()) + ")"));
  }

  private Stream<Row> references() {
    return table
        .references()
        .map(
            reference ->
                named(reference.key().name())
                    .with("UNIQUE_CONSTRAINT_CATALOG", MysqlSchema.CATALOG)
                    .with("UNIQUE_CONSTRAINT_SCHEMA", reference.key().table().schema())
                    .with(
                        "UNIQUE_CONSTRAINT_NAME",
                        reference.unique().map(MysqlDeclarations::name).orElse(null))
                    .with("MATCH_OPTION", "NONE")
                    .with("UPDATE_RULE", reference.key().onUpdate())
                    .with("DELETE_RULE", reference.key().onDelete())
                    .with("REFERENCED_TABLE_NAME", reference.key().table().name()));
  }

  /** Adds what {@code COLUMNS} says of a column's keys and default. */
  Row describe(Row row, Relation.Attribute column) {
    ColumnDeclaration declared = column.declaration();
    StoredExpression value = declared.defaultValue();
    Optional<String> constant = Optional.ofNullable(value).flatMap(MysqlDeclarations::constant);
    List<String> extra = new ArrayList<>();
    if (declared.counter() != null) {
      extra.add("auto_increment");
    } else if (value != null && constant.isEmpty()) {
      extra.add("DEFAULT_GENERATED");
    }
    if (declared.onUpdate() != null) {
      extra.add("on update " + computed(declared.onUpdate()));
    }
    return row.with("COLUMN_KEY", key(column.column().id()))
        .with(
            "COLUMN_DEFAULT",
            value == null ? null : constant.orElseGet(() -> now(value).orElse(sql(value))))
        .with("EXTRA", String.join(" ", extra));
  }

  private String key(int id) {
    if (table.all().primaryKey().filter(key -> key.mentioned().contains(id)).isPresent()) {
      return "PRI";
    }
    List<Index> leading =
        indexes()
            .filter(index -> index.parts().get(0).value().column().equals(OptionalInt.of(id)))
            .toList();
    return leading.stream().anyMatch(index -> index.unique() && index.parts().size() == 1)
        ? "UNI"
        : leading.isEmpty() ? "" : "MUL";
  }

  /** What follows a column's type in {@code SHOW CREATE TABLE}, up to its comment. */
  String attributes(Relation.Attribute column) {
    ColumnDeclaration declared = column.declaration();
    StoredExpression value = declared.defaultValue();
    String sql = column.column().required() ? " NOT NULL" : "";
    if (declared.counter() != null) {
      sql += " AUTO_INCREMENT";
    } else if (value != null) {
      sql +=
          " DEFAULT "
              + constant(value)
                  .map(MysqlSchema::quoted)
                  .map(text -> MysqlType.of(column).isLarge() ? "(" + text + ")" : text)
                  .orElseGet(() -> fitted(value, column));
    } else if (sql.isEmpty()) {
      sql = " DEFAULT NULL";
    }
    return sql
        + (declared.onUpdate() == null ? "" : " ON UPDATE " + fitted(declared.onUpdate(), column));
  }

  /** The lines of {@code SHOW CREATE TABLE} after the columns. */
  Stream<String> lines() {
    return Stream.of(
            indexes().map(this::line),
            // MySQL takes a counter only on a column that leads an index.
            table.table().attributes().stream()
                .filter(
                    each ->
                        each.declaration().counter() != null
                            && indexes()
                                .noneMatch(
                                    index ->
                                        index
                                            .parts()
                                            .get(0)
                                            .value()
                                            .column()
                                            .equals(OptionalInt.of(each.column().id()))))
                .map(
                    each ->
                        "KEY %1$s (%1$s)".formatted(Quoting.mysqlIdentifier(each.column().name()))),
            table.references().map(this::line),
            table.all().checks().stream()
                .map(
                    check ->
                        "CONSTRAINT %s CHECK ((%s))"
                            .formatted(
                                Quoting.mysqlIdentifier(check.name()), sql(check.condition()))))
        .flatMap(lines -> lines);
  }

  private String prefix(Index index, Index.Part part) {
    return MysqlType.of(table.column(part.value().column().orElseThrow())).isLarge()
            && !index.method().equals("fulltext")
        ? "(" + KEY_CHARACTERS / index.parts().size() + ")"
        : "";
  }

  private String line(Index index) {
    String kind = index.unique() ? "UNIQUE " : index.method().equals("fulltext") ? "FULLTEXT " : "";
    return (index.kind() == Index.Kind.PRIMARY_KEY
            ? "PRIMARY KEY"
            : kind + "KEY " + Quoting.mysqlIdentifier(index.name()))
        + index.parts().stream()
            .map(
                part ->
                    (part.value().column().isPresent()
                            ? sql(part.value()) + prefix(index, part)
                            : "(" + sql(part.value()) + ")")
                        + (part.descending() ? " DESC" : ""))
            .collect(joining(",", " (", ")"));
  }

  private String line(Declared.Reference reference) {
    Declarations.ForeignKey key = reference.key();
    boolean near = key.table().schema().equals(table.table().schema().name());
    return "CONSTRAINT %s FOREIGN KEY %s REFERENCES %s%s %s%s%s"
        .formatted(
            Quoting.mysqlIdentifier(key.name()),
            list(table, key.columns()),
            near ? "" : Quoting.mysqlIdentifier(key.table().schema()) + ".",
            Quoting.mysqlIdentifier(key.table().name()),
            list(reference.parent(), key.referenced()),
            Declared.action("DELETE", key.onDelete()),
            Declared.action("UPDATE", key.onUpdate()));
  }

  private static String list(Declared table, List<Integer> ids) {
    return ids.stream()
        .map(id -> Quoting.mysqlIdentifier(table.name(id)))
        .collect(joining(", ", "(", ")"));
  }

  private String sql(StoredExpression expression) {
    return expression.sql(id -> Quoting.mysqlIdentifier(table.name(id)));
  }

  /** MySQL takes the clock only with the column's own digits. */
  private String fitted(StoredExpression value, Relation.Attribute column) {
    MysqlType type = MysqlType.of(column);
    return now(value).isEmpty()
        ? computed(value)
        : type.name().matches("datetime|timestamp")
            ? "CURRENT_TIMESTAMP" + type.arguments()
            : "(" + computed(value) + ")";
  }

  private String computed(StoredExpression value) {
    String sql = sql(value);
    return now(value).orElse(sql.startsWith("(") && sql.endsWith(")") ? sql : "(" + sql + ")");
  }

  private static Optional<String> now(StoredExpression value) {
    Matcher now = NOW.matcher(value.text().get(0));
    return Optional.of(now)
        .filter(Matcher::matches)
        .map(
            found ->
                "CURRENT_TIMESTAMP"
                    + (found.group(1) == null || found.group(1).isEmpty()
                        ? ""
                        : "(" + found.group(1) + ")"));
  }

  private static Optional<String> constant(StoredExpression value) {
    String sql = value.text().get(0);
    if (sql.equalsIgnoreCase("true") || sql.equalsIgnoreCase("false")) {
      return Optional.of(sql.equalsIgnoreCase("true") ? "1" : "0");
    }
    return NUMBER.matcher(sql).matches()
        ? Optional.of(sql)
        : Declared.stringIn(sql)
            .map(
                text ->
                    value.dialect() == StoredExpression.Dialect.MYSQL
                        ? text.replace("\\\\", "\\")
                        : text);
  }
}
