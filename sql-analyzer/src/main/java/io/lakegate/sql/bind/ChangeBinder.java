package io.lakegate.sql.bind;

import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.render.ChangeSql;
import io.lakegate.sql.tree.Change;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.stream.Stream;

/** Binds {@code ALTER TABLE}. */
final class ChangeBinder {
  private final Binding binding;
  private final TableNames names;

  ChangeBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
  }

  BoundStatement bind(Command command) {
    return alter((Command.AlterTable) command);
  }

  private BoundStatement alter(Command.AlterTable alter) {
    if (alter.ifExists() && names.find(alter.table().names, TableVersion.CURRENT).isEmpty()) {
      return skipped("relation \"" + String.join(".", alter.table().names) + "\" does not exist");
    }
    TableNames.Found table = names.target(alter.table());
    Command.Alteration change = alter.change();
    Change.Alter action;
    if (change instanceof Command.AddColumn add) {
      String name = add.column().name().getSimple();
      if (add.ifNotExists() && table.schema().column(name).isPresent()) {
        return skipped("column \"" + name + "\" already exists");
      }
      if (add.column().notNull()) {
        throw Errors.unsupported(
            "a column that is added cannot be NOT NULL, since the table's files have no values for it");
      }
      action =
          new Change.Alter(
              "ADD COLUMN %s %s",
              List.of(unused(table, name)), DefinitionBinder.type(add.column()));
    } else if (change instanceof Command.DropColumn drop) {
      if (drop.ifExists() && table.schema().column(drop.column().getSimple()).isEmpty()) {
        return skipped("column \"" + drop.column().getSimple() + "\" does not exist");
      }
      action =
          new Change.Alter(
              "DROP COLUMN %s", List.of(InsertBinder.column(table, drop.column()).name()), null);
    } else if (change instanceof Command.RenameColumn rename) {
      action =
          new Change.Alter(
              "RENAME COLUMN %s TO %s",
              List.of(
                  InsertBinder.column(table, rename.column()).name(),
                  unused(table, rename.to().getSimple())),
              null);
    } else if (change instanceof Command.RenameTable rename) {
      action = new Change.Alter("RENAME TO %s", List.of(rename.to().getSimple()), null);
    } else if (change instanceof Command.RedefineColumn redefine) {
      action = redefined(table, redefine.column());
    } else if (change instanceof Command.SetColumnType retype) {
      action =
          new Change.Alter(
              "ALTER COLUMN %s SET DATA TYPE %s",
              List.of(InsertBinder.column(table, retype.column()).name()),
              TypeRules.resolve(retype.type()));
    } else {
      action =
          new Change.Alter(
              "ALTER COLUMN %s DROP NOT NULL",
              List.of(InsertBinder.column(table, ((Command.DropNotNull) change).column()).name()),
              null);
    }
    TableName name = table.ref().name();
    return BoundStatement.of(
        new Statement.Modify(
            "ALTER TABLE", name, new ChangeSql(action, binding.context.timeZone())),
        StatementKind.DDL,
        List.of(name));
  }

  private static Change.Alter redefined(TableNames.Found table, Command.ColumnDefinition wanted) {
    TableColumn column = InsertBinder.column(table, wanted.name());
    DataType type = DefinitionBinder.type(wanted);
    if (wanted.notNull() == column.required()) {
      return new Change.Alter("ALTER COLUMN %s SET DATA TYPE %s", List.of(column.name()), type);
    }
    if (wanted.notNull() || !type.equals(column.type())) {
      throw Errors.unsupported(
          "MODIFY COLUMN can change a column's type, or let it be null, one at a time");
    }
    return new Change.Alter("ALTER COLUMN %s DROP NOT NULL", List.of(column.name()), null);
  }

  private static BoundStatement skipped(String why) {
    return BoundStatement.of(
        new Statement.Skip("ALTER TABLE", why + ", skipping"), StatementKind.DDL, List.of());
  }

  private static String unused(TableNames.Found table, String column) {
    DefinitionBinder.requireDistinct(
        Stream.concat(table.schema().columns().stream().map(TableColumn::name), Stream.of(column))
            .toList(),
        table.follows(Convention.CASELESS_COLUMNS));
    return column;
  }
}
