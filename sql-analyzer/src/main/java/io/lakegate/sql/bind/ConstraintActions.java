package io.lakegate.sql.bind;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.Declarations.Check;
import io.lakegate.api.table.Declarations.ForeignKey;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.tree.Expr;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the actions on keys, indexes, checks and foreign keys to a table's draft. */
record ConstraintActions(TableDraft draft) {
  private static final int MAX_CONSTRAINTS = 10_000;

  /** False if the action drops no constraint or index. */
  boolean drop(TableAction action) {
    Declarations all = draft.declared;
    if (action instanceof TableAction.DropIndex drop) {
      Index index =
          all.indexes().stream()
              .filter(each -> isCalled(each, drop.name()))
              .findFirst()
              .orElseThrow(() -> missing("index", drop.name()));
      if (index.constraint() && !draft.isMysql()) {
        throw new GatewayException(
                ErrorCode.DEPENDENT_OBJECTS_EXIST,
                "cannot drop index %s because constraint %s on table %s requires it"
                    .formatted(index.name(), index.name(), draft.name.name()))
            .withHint("Use ALTER TABLE with DROP CONSTRAINT.");
      }
      draft.declared = all.withIndexes(without(all.indexes(), index::equals));
    } else if (action instanceof TableAction.DropConstraint drop) {
      String name = drop.name() == null ? "PRIMARY" : drop.name();
      // MySQL names an index after its foreign key, and keeps it when that goes.
      draft.declared =
          all.withForeignKeys(without(all.foreignKeys(), key -> isSame(key.name(), name)))
              .withChecks(without(all.checks(), check -> isSame(check.name(), name)));
      if (draft.declared.equals(all)) {
        draft.declared =
            all.withIndexes(without(all.indexes(), key -> key.constraint() && isCalled(key, name)));
      }
      if (draft.declared.equals(all) && !drop.ifExists()) {
        throw missing("constraint", name);
      } else if (draft.declared.equals(all)) {
        draft.notices.add(missing("constraint", name).getMessage() + ", skipping");
      }
    } else {
      return false;
    }
    return true;
  }

  /** False if the action is about no constraint or index. */
  boolean add(TableAction action) {
    if (action instanceof TableAction.AddIndex add) {
      addIndex(add);
    } else if (action instanceof TableAction.AddCheck add) {
      addCheck(
          add.name(), draft.expression(add.condition()), add.validated() || draft.stored == null);
    } else if (action instanceof TableAction.AddForeignKey add) {
      addForeignKey(add);
    } else if (action instanceof TableAction.RenameConstraint rename) {
      rename(rename.name(), rename.to());
    } else if (action instanceof TableAction.ValidateConstraint validate) {
      validate(validate.name());
    } else {
      return false;
    }
    return true;
  }

  private void addIndex(TableAction.AddIndex add) {
    Index index =
        new Index(
            Objects.requireNonNullElse(add.name(), ""),
            add.kind(),
            add.parts().stream()
                .map(part -> new Index.Part(draft.expression(part.value()), part.descending()))
                .toList(),
            add.where() == null ? null : draft.expression(add.where()),
            add.nullsDistinct(),
            add.method());
    if (add.ifNotExists() && isTaken(index)) {
      draft.notices.add("relation \"" + index.name() + "\" already exists, skipping");
      return;
    }
    String name = addIndex(index, add.name() != null);
    if (!index.unique()) {
      draft.notices.add(
          "index \"%s\" is not built: it is a hint on how to sort the table's files"
              .formatted(name));
    }
  }

  /** Returns its name, which is made up unless it is to be kept. */
  String addIndex(Index index, boolean keepName) {
    boolean primary = index.kind() == Index.Kind.PRIMARY_KEY;
    List<Integer> columns = index.columns().orElse(List.of());
    if (primary && draft.declared.primaryKey().isPresent()) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION,
          "multiple primary keys for table \"" + draft.name.name() + "\" are not allowed");
    } else if (primary && columns.isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION, "a primary key takes columns, not expressions");
    } else if (index.constraint() && Set.copyOf(columns).size() < columns.size()) {
      throw new GatewayException(ErrorCode.DUPLICATE_COLUMN, "a column appears twice in a key");
    }
    boolean named = keepName && !(primary && draft.isMysql());
    if (named && isTaken(index)) {
      throw new GatewayException(
          draft.binding.code(ErrorCode.DUPLICATE_TABLE, ErrorCode.DUPLICATE_OBJECT),
          "relation \"" + index.name() + "\" already exists");
    }
    Index added = named ? index : index.named(nameFor(index));
    if (primary) {
      columns.forEach(id -> draft.require(id, true));
    }
    draft.declared = draft.declared.withIndexes(with(draft.declared.indexes(), added));
    return added.name();
  }

  /** In PostgreSQL an index is a relation of the schema, and is dropped by its name alone. */
  private boolean isTaken(Index index) {
    if (draft.declared.indexes().stream().anyMatch(each -> isCalled(each, index.name()))) {
      return true;
    }
    TableName name = new TableName(draft.name.catalog(), draft.name.schema(), index.name());
    return !draft.isMysql()
        && !index.constraint()
        && new SchemaObjects(draft.binding)
            .tables(name.schemaName())
            .anyMatch(
                table ->
                    table.ref().name().equals(name)
                        || SchemaObjects.index(table.schema().declared(), index.name())
                            .isPresent());
  }

  private String nameFor(Index index) {
    List<String> parts =
        index.parts().stream()
            .map(
                part ->
                    part.value().column().isPresent()
                        ? draft.column(part.value().columns().get(0)).name()
                        : part.value().text().get(0).replaceFirst("(?s)^(?:(\\w+)\\()?.*", "$1"))
            .map(part -> part.isEmpty() ? "expr" : part)
            .toList();
    if (index.kind() == Index.Kind.PRIMARY_KEY) {
      return unused(draft.name.name() + "_pkey");
    } else if (draft.isMysql()) {
      return first(n -> parts.get(0) + (n == 0 ? "" : "_" + (n + 1)));
    }
    return unused(prefix(parts) + (index.constraint() ? "key" : "idx"));
  }

  void addCheck(@Nullable String name, StoredExpression condition, boolean validated) {
    List<Integer> columns = condition.columns().stream().distinct().toList();
    String chosen =
        name != null
            ? free(name)
            : draft.isMysql()
                ? first(n -> draft.name.name() + "_chk_" + (n + 1))
                : unused(prefix(columns.size() == 1 ? names(columns) : List.of()) + "check");
    draft.declared =
        draft.declared.withChecks(
            with(draft.declared.checks(), new Check(chosen, condition, validated)));
  }

  private void addForeignKey(TableAction.AddForeignKey add) {
    List<Integer> columns = add.columns().stream().map(name -> draft.column(name).id()).toList();
    TableNames.Found parent = parent(add.table().names);
    Declarations keys = parent.schema().declared();
    List<Integer> referenced =
        add.referenced().isEmpty()
            ? keys.primaryKey()
                .flatMap(Index::columns)
                .orElseThrow(
                    () ->
                        new GatewayException(
                            ErrorCode.UNDEFINED_OBJECT,
                            "there is no primary key for referenced table \""
                                + parent.ref().name().name()
                                + "\""))
            : add.referenced().stream()
                .map(name -> InsertBinder.column(parent, name).id())
                .toList();
    if (referenced.size() != columns.size()) {
      throw new GatewayException(
          ErrorCode.INVALID_FOREIGN_KEY,
          "number of referencing and referenced columns for foreign key disagree");
    }
    String name =
        add.name() != null
            ? free(add.name())
            : draft.isMysql()
                ? first(n -> draft.name.name() + "_ibfk_" + (n + 1))
                : unused(prefix(names(columns)) + "fkey");
    ForeignKey key =
        new ForeignKey(
            name,
            columns,
            parent.ref().name(),
            referenced,
            add.onUpdate(),
            add.onDelete(),
            add.deferral());
    draft.declared = draft.declared.withForeignKeys(with(draft.declared.foreignKeys(), key));
    draft.notices.add(notChecked(name));
  }

  private static String notChecked(String foreignKey) {
    return "foreign key \"%s\" is recorded for tools: it is not checked, and nothing cascades"
        .formatted(foreignKey);
  }

  private TableNames.Found parent(List<String> name) {
    TableNames names = new TableNames(draft.binding.context, draft.binding.conventions);
    List<String> qualifier = name.subList(0, name.size() - 1);
    if (draft.isMysql() && qualifier.isEmpty()) {
      return parent(List.of(draft.name.schema(), name.get(0)));
    } else if (name.get(name.size() - 1).equals(draft.name.name())
        && (qualifier.isEmpty() || names.schema(qualifier).equals(draft.name.schemaName()))) {
      return draft.table();
    }
    return names.existing(name, TableVersion.CURRENT);
  }

  private void rename(String name, String to) {
    Declarations all = draft.declared;
    if (all.names().stream().noneMatch(each -> isSame(each, name))) {
      throw missing("constraint", name);
    } else if (all.names().stream().anyMatch(each -> isSame(each, to))) {
      throw duplicate(to);
    }
    draft.declared =
        all.withIndexes(replaced(all.indexes(), Index::name, name, index -> index.named(to)))
            .withChecks(
                replaced(
                    all.checks(),
                    Check::name,
                    name,
                    check -> new Check(to, check.condition(), check.validated())))
            .withForeignKeys(
                replaced(all.foreignKeys(), ForeignKey::name, name, key -> key.named(to)));
  }

  private void validate(String name) {
    Declarations all = draft.declared;
    if (all.foreignKeys().stream().anyMatch(key -> key.name().equals(name))) {
      draft.notices.add(notChecked(name));
    } else if (all.checks().stream().noneMatch(check -> check.name().equals(name))) {
      throw missing("constraint", name);
    }
    draft.declared =
        all.withChecks(
            replaced(
                all.checks(),
                Check::name,
                name,
                check -> new Check(name, check.condition(), true)));
  }

  /** Binds every expression of the definition, so that no later write fails for its sake. */
  void requireUsable() {
    Declarations all = draft.declared;
    if (all.names().size() > MAX_CONSTRAINTS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED,
          "a table can have at most " + MAX_CONSTRAINTS + " constraints and indexes");
    }
    StoredRows rows = new StoredRows(draft.binding, draft.table());
    List<Expr> row =
        draft.columns.stream()
            .<Expr>map(column -> new Expr.ColumnRef(0, column.id(), column.type()))
            .toList();
    rows.checked(row);
    for (int id : all.columns().keySet()) {
      if (all.column(id).counter() == null) {
        rows.defaultOf(draft.column(id));
      }
      rows.onUpdate(draft.column(id));
    }
    for (Index key : all.keys()) {
      if (Stream.concat(rows.key(key, row).stream(), Stream.of(rows.covers(key, row)))
          .anyMatch(Expr::isVolatile)) {
        throw new GatewayException(
            ErrorCode.INVALID_OBJECT_DEFINITION,
            "functions in index expression must be marked IMMUTABLE");
      }
    }
  }

  private boolean isCalled(Index index, String name) {
    return isSame(
        draft.isMysql() && index.kind() == Index.Kind.PRIMARY_KEY ? "PRIMARY" : index.name(), name);
  }

  private boolean isSame(String name, String written) {
    return draft.isMysql() ? name.equalsIgnoreCase(written) : name.equals(written);
  }

  /** In MySQL an index may have the name of a constraint. */
  private String free(String name) {
    Declarations all = draft.declared;
    List<Index> keys =
        draft.isMysql() ? List.of() : without(all.indexes(), each -> !each.constraint());
    if (all.withIndexes(keys).names().contains(name)) {
      throw duplicate(name);
    }
    return name;
  }

  private String prefix(List<String> columns) {
    return draft.name.name() + columns.stream().map(name -> "_" + name).collect(joining()) + "_";
  }

  private List<String> names(List<Integer> columns) {
    return columns.stream().map(id -> draft.column(id).name()).toList();
  }

  private String unused(String name) {
    return first(n -> n == 0 ? name : name + n);
  }

  private String first(IntFunction<String> candidates) {
    Set<String> taken = Set.copyOf(draft.declared.names());
    return IntStream.iterate(0, n -> n + 1)
        .mapToObj(candidates)
        .filter(name -> !taken.contains(name))
        .findFirst()
        .orElseThrow();
  }

  private GatewayException duplicate(String name) {
    return new GatewayException(
        ErrorCode.DUPLICATE_OBJECT,
        "constraint \"%s\" for relation \"%s\" already exists".formatted(name, draft.name.name()));
  }

  private GatewayException missing(String kind, String name) {
    return new GatewayException(
        ErrorCode.UNDEFINED_OBJECT,
        "%s \"%s\" of relation \"%s\" does not exist".formatted(kind, name, draft.name.name()));
  }

  private <T> List<T> replaced(
      List<T> all, Function<T, String> nameOf, String name, UnaryOperator<T> change) {
    return all.stream()
        .map(each -> isSame(nameOf.apply(each), name) ? change.apply(each) : each)
        .toList();
  }

  private static <T> List<T> with(List<T> all, T added) {
    return Stream.concat(all.stream(), Stream.of(added)).toList();
  }

  private static <T> List<T> without(List<T> all, Predicate<T> dropped) {
    return all.stream().filter(dropped.negate()).toList();
  }
}
