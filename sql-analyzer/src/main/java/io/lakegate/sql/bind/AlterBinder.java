package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableChange;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.parse.TableCommand;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;

/** Binds the statements that alter existing tables, their indexes and their sequences. */
final class AlterBinder {
  private final Binding binding;
  private final TableNames names;
  private final SchemaObjects objects;
  private final Map<TableName, TableDraft> drafts = new LinkedHashMap<>();
  private final List<Statement.Rename> renames = new ArrayList<>();
  private final List<String> notices = new ArrayList<>();

  AlterBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
    this.objects = new SchemaObjects(binding);
  }

  BoundStatement bind(TableCommand command) {
    if (command instanceof TableCommand.SequenceNote note) {
      return sequenceNote(note.command(), note.name());
    } else if (command instanceof TableCommand.Alter alter && setsOwnerOfSequence(alter)) {
      return sequenceNote(alter.command(), alter.table());
    } else if (command instanceof TableCommand.Alter alter) {
      alter(alter);
      return statement(alter.command());
    } else if (command instanceof TableCommand.Rename rename) {
      renameAll(rename);
      return statement("ALTER TABLE");
    } else if (command instanceof TableCommand.DropIndexes drop) {
      for (SqlIdentifier name : drop.names()) {
        found(objects.index(name.names), ErrorCode.UNDEFINED_OBJECT, "index", name, drop.ifExists())
            .ifPresent(table -> draft(table).apply(List.of(new TableAction.DropIndex(last(name)))));
      }
      return statement("DROP INDEX");
    } else if (command instanceof TableCommand.RenameIndex rename) {
      SqlIdentifier name = rename.name();
      TableAction action = new TableAction.RenameConstraint(last(name), rename.to());
      found(
              objects.index(name.names),
              ErrorCode.UNDEFINED_TABLE,
              "relation",
              name,
              rename.ifExists())
          .ifPresent(table -> draft(table).apply(List.of(action)));
      return statement("ALTER INDEX");
    }
    TableCommand.AlterSequence alter = (TableCommand.AlterSequence) command;
    SqlIdentifier name = alter.name();
    found(
            objects.sequence(name.names),
            ErrorCode.UNDEFINED_TABLE,
            "relation",
            name,
            alter.ifExists())
        .ifPresent(
            found ->
                new CounterActions(draft(found.table()))
                    .alter(
                        found.column(), found.counter(), found.counter().kind(), alter.options()));
    return statement("ALTER SEQUENCE");
  }

  /** Older dumps say {@code ALTER TABLE} of a sequence, before its column is there. */
  private boolean setsOwnerOfSequence(TableCommand.Alter alter) {
    return alter.actions().equals(List.of(TableAction.StorageOption.OWNER))
        && last(alter.table()).endsWith("_seq")
        && names.find(alter.table().names, TableVersion.CURRENT).isEmpty();
  }

  private BoundStatement sequenceNote(String command, SqlIdentifier name) {
    notices.add(
        "nothing is changed: sequence \"%s\" is made by, and belongs to, the column whose default is its nextval"
            .formatted(last(name)));
    return statement(command);
  }

  private <T> Optional<T> found(
      Optional<T> object, ErrorCode code, String kind, SqlIdentifier name, boolean ifExists) {
    String missing = kind + " \"" + last(name) + "\" does not exist";
    if (object.isEmpty() && !ifExists) {
      throw new GatewayException(code, missing);
    } else if (object.isEmpty()) {
      notices.add(missing + ", skipping");
    }
    return object;
  }

  private void alter(TableCommand.Alter alter) {
    if (alter.ifExists() && names.find(alter.table().names, TableVersion.CURRENT).isEmpty()) {
      notices.add("relation \"" + last(alter.table()) + "\" does not exist, skipping");
      return;
    }
    TableNames.Found table = names.target(alter.table());
    TableName from = table.ref().name();
    TableName to = from;
    List<TableAction> others = new ArrayList<>();
    for (TableAction action : alter.actions()) {
      if (action instanceof TableAction.RenameTable rename) {
        to =
            rename.to().isSimple()
                ? new TableName(to.catalog(), to.schema(), last(rename.to()))
                : names.created(rename.to().names);
      } else if (action instanceof TableAction.SetSchema move) {
        to = names.created(move.schema().plus(to.name(), move.schema().getParserPosition()).names);
      } else {
        others.add(action);
      }
    }
    if (!others.isEmpty()) {
      draft(table).apply(others);
    }
    if (!to.equals(from)) {
      rename(from, to);
      redirectForeignKeys(List.of(table), Map.of(from, to));
    } else if (others.isEmpty() && alter.actions().get(0) instanceof TableAction.RenameTable) {
      throw new GatewayException(
          ErrorCode.DUPLICATE_TABLE, "relation \"" + to.name() + "\" already exists");
    }
  }

  /** A later pair may name what an earlier one has made, as a swap of two tables does. */
  private void renameAll(TableCommand.Rename rename) {
    Map<TableName, TableNames.Found> moved = new LinkedHashMap<>();
    for (int i = 0; i < rename.tables().size(); i++) {
      TableName from = names.created(rename.tables().get(i).names);
      TableNames.Found table = moved.remove(from);
      if (table == null) {
        table = names.target(rename.tables().get(i));
        from = table.ref().name();
      }
      TableName to = names.created(rename.names().get(i).names);
      rename(from, to);
      moved.put(to, table);
    }
    Map<TableName, TableName> ends = new HashMap<>();
    moved.forEach((to, table) -> ends.put(table.ref().name(), to));
    redirectForeignKeys(moved.values(), ends);
  }

  private void rename(TableName from, TableName to) {
    if (!from.catalog().equals(to.catalog())
        || from.schema().equals(TableName.TEMP_SCHEMA) != to.schema().equals(TableName.TEMP_SCHEMA)
        || to.schema().equals(TableName.SYSTEM_SCHEMA)
        || Introspection.isCatalogSchema(to.schema())) {
      throw Errors.unsupported("a table can move only between the ordinary schemas of its catalog")
          .withHint("Copy it with CREATE TABLE AS.");
    }
    renames.add(new Statement.Rename(from, to));
  }

  /** Only a table with a key is looked for, and only by the foreign keys of its own schema. */
  private void redirectForeignKeys(
      Collection<TableNames.Found> renamed, Map<TableName, TableName> ends) {
    renamed.stream()
        .filter(table -> !table.schema().declared().keys().isEmpty())
        .map(table -> table.ref().name().schemaName())
        .distinct()
        .flatMap(objects::tables)
        .filter(
            table ->
                table.schema().restriction() == null
                    && table.schema().declared().foreignKeys().stream()
                        .anyMatch(key -> ends.containsKey(key.table())))
        .map(this::draft)
        .forEach(
            draft ->
                draft.declared =
                    draft.declared.withForeignKeys(
                        draft.declared.foreignKeys().stream()
                            .map(key -> key.to(ends.getOrDefault(key.table(), key.table())))
                            .toList()));
  }

  private TableDraft draft(TableNames.Found table) {
    return drafts.computeIfAbsent(table.ref().name(), name -> new TableDraft(binding, name, table));
  }

  /** Only the first table's rows can be affected: the others only lose or rename something. */
  private BoundStatement statement(String command) {
    Query rows =
        drafts.isEmpty() ? null : new AlteredRows(drafts.values().iterator().next()).query();
    Set<TableName> written = new LinkedHashSet<>(drafts.keySet());
    renames.forEach(rename -> written.addAll(List.of(rename.from(), rename.to())));
    drafts.values().forEach(draft -> notices.addAll(draft.notices));
    return new BoundStatement(
        new Statement.AlterTables(
            command,
            drafts.values().stream().map(AlterBinder::change).toList(),
            rows == null ? null : new QuerySql(rows, binding.context.timeZone()),
            renames,
            notices),
        StatementKind.DDL,
        rows,
        List.of(),
        List.copyOf(written));
  }

  private static TableChange change(TableDraft draft) {
    Map<Integer, Set<Integer>> computedFrom = new HashMap<>();
    draft.computed.forEach(
        (id, value) -> {
          Set<Integer> sources = new HashSet<>();
          value.forEach(
              part -> {
                if (part instanceof Expr.ColumnRef column) {
                  sources.add(column.slot());
                }
              });
          computedFrom.put(id, sources);
        });
    return draft.options.change(computedFrom);
  }

  private static String last(SqlIdentifier name) {
    return name.names.get(name.names.size() - 1);
  }
}
