package io.lakegate.pipeline.catalog;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Declarations.Check;
import io.lakegate.api.table.Declarations.ForeignKey;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.sql.function.Identifiers;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one table declares, as the objects and the SQL that PostgreSQL's catalogs show. */
record Declared(Inventory lake, Relation table) {
  /** Names an index, a sequence, a constraint or a default, for its OID. */
  record Key(long table, char kind, String name) {}

  /** An index or a sequence, which is a relation of its own. */
  record Part(
      long oid,
      Declared owner,
      String name,
      @Nullable Index index,
      Relation.@Nullable Attribute column) {
    String qualifiedName() {
      return Identifiers.quoted(owner.table.schema().name()) + "." + Identifiers.quoted(name);
    }
  }

  /** A foreign key whose table and columns the user can see. */
  record Reference(ForeignKey key, Declared parent) {
    /** The parent's key that it refers to, if there is one. */
    Optional<Index> unique() {
      return parent.all().keys().stream()
          .filter(
              each ->
                  each.columns().map(Set::copyOf).equals(Optional.of(Set.copyOf(key.referenced()))))
          .findFirst();
    }

    /** Where the column that one of its columns refers to stands in that key, from 1. */
    int positionInKey(int column) {
      return unique()
              .map(Index::mentioned)
              .orElse(key.referenced())
              .indexOf(key.referenced().get(column))
          + 1;
    }
  }

  /** The type is PostgreSQL's letter: p, u, c or f. */
  record Constraint(
      String name,
      String type,
      List<Integer> columns,
      @Nullable Index index,
      @Nullable Check check,
      @Nullable Reference reference) {
    String sqlType() {
      return switch (type) {
        case "p" -> "PRIMARY KEY";
        case "u" -> "UNIQUE";
        case "c" -> "CHECK";
        default -> "FOREIGN KEY";
      };
    }

    String deferral() {
      return reference == null ? "" : reference.key().deferral();
    }
  }

  static Stream<Declared> tables(Inventory lake, CatalogFilter wanted) {
    return lake.relations(wanted)
        .filter(each -> !each.isBuiltIn() && !each.view())
        .map(each -> new Declared(lake, each));
  }

  /** The table that the object with this OID belongs to. */
  static Optional<Declared> ownerOf(Inventory lake, long oid) {
    return lake.declaration(oid)
        .flatMap(key -> lake.relation(key.table()))
        .map(table -> new Declared(lake, table));
  }

  static Optional<Part> part(Inventory lake, long oid) {
    return ownerOf(lake, oid)
        .flatMap(owner -> owner.parts().filter(part -> part.oid() == oid).findFirst());
  }

  Declarations all() {
    return table.details().get().declared();
  }

  long oid(char kind, String name) {
    return lake.oid(new Key(table.oid(), kind, name));
  }

  long oid(Index index) {
    return oid('i', index.name());
  }

  long oid(Constraint constraint) {
    return oid('c', constraint.name());
  }

  Stream<Part> parts() {
    return Stream.concat(
        all().indexes().stream().map(each -> new Part(oid(each), this, each.name(), each, null)),
        table.attributes().stream().flatMap(column -> sequence(column).stream()));
  }

  Optional<Part> sequence(Relation.Attribute column) {
    return Optional.ofNullable(column.declaration().counter())
        .map(counter -> new Part(oid('S', counter.name()), this, counter.name(), null, column));
  }

  Stream<Constraint> constraints() {
    return Stream.of(
            all().indexes().stream()
                .filter(Index::constraint)
                .map(
                    key ->
                        new Constraint(
                            key.name(),
                            key.kind() == Index.Kind.PRIMARY_KEY ? "p" : "u",
                            key.mentioned(),
                            key,
                            null,
                            null)),
            all().checks().stream()
                .map(
                    check ->
                        new Constraint(
                            check.name(),
                            "c",
                            check.condition().columns().stream().distinct().toList(),
                            null,
                            check,
                            null)),
            references()
                .map(
                    each ->
                        new Constraint(
                            each.key().name(), "f", each.key().columns(), null, null, each)))
        .flatMap(constraints -> constraints);
  }

  Stream<Reference> references() {
    return all().foreignKeys().stream()
        .filter(key -> key.table().catalog().equals(lake.user().catalog()))
        .flatMap(
            key ->
                lake
                    .relation(key.table().schema(), key.table().name())
                    .map(parent -> new Reference(key, new Declared(lake, parent)))
                    .stream())
        .filter(each -> each.key().referenced().stream().allMatch(each.parent()::has));
  }

  private boolean has(int id) {
    return table.attributes().stream().anyMatch(each -> each.column().id() == id);
  }

  Relation.Attribute column(int id) {
    return table.attributes().stream()
        .filter(each -> each.column().id() == id)
        .findFirst()
        .orElseThrow();
  }

  String name(int id) {
    return column(id).column().name();
  }

  String sql(StoredExpression expression) {
    return expression.sql(id -> Identifiers.quoted(name(id)));
  }

  private String list(List<Integer> ids) {
    return ids.stream().map(id -> Identifiers.quoted(name(id))).collect(joining(", ", "(", ")"));
  }

  /** A bare string gets its type, by which tools tell it from an expression. */
  Optional<String> defaultOf(Relation.Attribute column) {
    Counter counter = column.declaration().counter();
    if (counter != null) {
      return sequence(column)
          .filter(sequence -> !counter.identity())
          .map(
              each ->
                  "nextval(" + Quoting.literal(new ObjectNames(lake).shown(each)) + "::regclass)");
    }
    return Optional.ofNullable(column.declaration().defaultValue())
        .map(this::sql)
        .map(sql -> stringIn(sql).isPresent() ? sql + "::" + column.type().format(-1) : sql);
  }

  /** The value of SQL that is one quoted string. */
  static Optional<String> stringIn(String sql) {
    String value = sql.length() < 2 ? "" : sql.substring(1, sql.length() - 1).replace("''", "'");
    return Optional.of(value).filter(text -> Quoting.literal(text).equals(sql));
  }

  String definition(Constraint constraint, boolean pretty) {
    Check check = constraint.check();
    if (check != null) {
      return (pretty ? "CHECK (%s)%s" : "CHECK ((%s))%s")
          .formatted(sql(check.condition()), check.validated() ? "" : " NOT VALID");
    }
    Index index = constraint.index();
    String columns =
        constraint.sqlType()
            + (index == null || index.nullsDistinct() ? " " : " NULLS NOT DISTINCT ")
            + list(constraint.columns());
    Reference reference = constraint.reference();
    if (reference == null) {
      return columns;
    }
    ForeignKey key = reference.key();
    return (columns
            + " REFERENCES "
            + new ObjectNames(lake).shown("regclass", reference.parent().table().oid())
            + reference.parent().list(key.referenced())
            + action("UPDATE", key.onUpdate())
            + action("DELETE", key.onDelete())
            + " "
            + key.deferral())
        .strip();
  }

  static String action(String event, String action) {
    return action.equals("NO ACTION") ? "" : " ON " + event + " " + action;
  }

  String definition(Index index) {
    return "CREATE %sINDEX %s ON %s.%s USING %s (%s)%s%s"
        .formatted(
            index.unique() ? "UNIQUE " : "",
            Identifiers.quoted(index.name()),
            Identifiers.quoted(table.schema().name()),
            Identifiers.quoted(table.name()),
            index.method(),
            index.parts().stream()
                .map(part -> sql(part) + (part.descending() ? " DESC" : ""))
                .collect(joining(", ")),
            index.nullsDistinct() ? "" : " NULLS NOT DISTINCT",
            index.where() == null ? "" : " WHERE (" + sql(index.where()) + ")");
  }

  /** Anything but a column or a call stands in parentheses. */
  String sql(Index.Part part) {
    String sql = sql(part.value());
    return part.value().column().isPresent() || sql.matches("\\w++\\([^()]*+\\)")
        ? sql
        : "(" + sql + ")";
  }
}
