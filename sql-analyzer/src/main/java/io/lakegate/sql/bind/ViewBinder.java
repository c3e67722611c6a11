package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.api.type.Column;
import io.lakegate.sql.Statement;
import io.lakegate.sql.ViewChange;
import io.lakegate.sql.ViewShape;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.parse.TableCommand;
import io.lakegate.sql.parse.ViewCommand;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TypeNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;

/** Binds the statements that create, change and drop views. */
public final class ViewBinder {
  private static final String AS_READER =
      "a view is always read under its reader's own guards, never with its creator's rights";

  private final Binding binding;
  private final TableNames names;

  public ViewBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
  }

  public ViewShape shape(TableName view) {
    TableNames.Found found =
        names
            .in(view.schemaName())
            .existing(List.of(view.schema(), view.name()), TableVersion.CURRENT);
    return new ViewShape(
        columns(found),
        binding.tables().stream().anyMatch(table -> table.schema().restriction() != null),
        binding.views.ownNames,
        List.copyOf(binding.views.reads));
  }

  private List<Column> columns(TableNames.Found view) {
    return binding.views.expand(binding, view, "").columns().stream()
        .map(column -> new Column(column.name(), column.value().type()))
        .toList();
  }

  /** Empty unless the statement is about a view. */
  Optional<BoundStatement> bind(Command command) {
    if (command instanceof Command.View view) {
      return Optional.of(bind(view.command()));
    } else if (command instanceof Command.DropTables drop) {
      return drop.names().stream()
          .filter(this::isView)
          .findFirst()
          .map(view -> notDropped(drop, view));
    } else if (command instanceof Command.Table table) {
      if (table.command() instanceof TableCommand.Alter alter && isView(alter.table())) {
        return Optional.of(
            changing(
                alter.command(),
                List.of(asTable(view(alter.table()), alter.actions())),
                List.of()));
      } else if (table.command() instanceof TableCommand.Rename rename
          && rename.tables().stream().anyMatch(this::isView)) {
        return Optional.of(renameAll(rename));
      }
    }
    return Optional.empty();
  }

  private boolean isView(SqlIdentifier name) {
    return find(name).filter(found -> found.view() != null).isPresent();
  }

  /** To MySQL a view is a table that does not exist, and its dumps count on that. */
  private BoundStatement notDropped(Command.DropTables drop, SqlIdentifier view) {
    String notTable = "\"" + view.names.get(view.names.size() - 1) + "\" is not a table";
    if (binding.follows(Convention.DATABASES) && drop.ifExists() && drop.names().size() == 1) {
      return changing("DROP TABLE", List.of(), List.of(notTable + ", skipping"));
    }
    throw new GatewayException(ErrorCode.WRONG_OBJECT_TYPE, notTable)
        .withHint("Use DROP VIEW to remove a view.");
  }

  /** What {@code ALTER TABLE} and {@code COMMENT} can do to a view. */
  private ViewChange asTable(TableNames.Found view, List<TableAction> actions) {
    TableName name = view.ref().name();
    TableAction action = actions.size() == 1 ? actions.get(0) : null;
    if (action instanceof TableAction.RenameTable rename) {
      List<String> to = rename.to().names;
      return moved(
          view,
          to.size() == 1 ? name.schemaName() : names.created(to).schemaName(),
          to.get(to.size() - 1));
    } else if (action instanceof TableAction.SetSchema move) {
      return moved(view, names.schema(move.schema().names), name.name());
    } else if (action instanceof TableAction.RenameColumn rename) {
      return renamed(view, rename.column().getSimple(), rename.to());
    } else if (action instanceof TableAction.Comment comment) {
      SqlIdentifier column = comment.column();
      return new ViewChange.Comment(
          name, column == null ? null : column(view, column.getSimple()), comment.text());
    }
    throw new GatewayException(
            ErrorCode.WRONG_OBJECT_TYPE,
            "\"" + name.name() + "\" is a view, and cannot be altered so")
        .withHint("Use CREATE OR REPLACE VIEW.");
  }

  /**
   * A later pair may name what an earlier one has made, so the names are checked as they change.
   */
  private BoundStatement renameAll(TableCommand.Rename rename) {
    List<ViewChange> changes = new ArrayList<>();
    for (int i = 0; i < rename.tables().size(); i++) {
      TableName from = names.created(rename.tables().get(i).names);
      if (at(from).filter(found -> found.view() == null).isPresent()) {
        throw Errors.unsupported("one statement cannot rename both tables and views");
      }
      changes.add(rename(from, names.created(rename.names().get(i).names)));
    }
    return changing("ALTER TABLE", changes, List.of());
  }

  private static ViewChange rename(TableName from, TableName to) {
    if (!to.catalog().equals(from.catalog())
        || to.schema().equals(TableName.TEMP_SCHEMA)
        || to.schema().equals(TableName.SYSTEM_SCHEMA)
        || Introspection.isCatalogSchema(to.schema())) {
      throw Errors.unsupported("a view can move only between the ordinary schemas of its catalog");
    }
    return new ViewChange.Rename(from, to);
  }

  private BoundStatement bind(ViewCommand command) {
    if (command instanceof ViewCommand.Create create) {
      return create(create);
    } else if (command instanceof ViewCommand.Drop drop) {
      return drop(drop);
    } else if (command instanceof ViewCommand.Rename rename) {
      return alter(
          rename.name(),
          rename.ifExists(),
          view -> moved(view, view.ref().name().schemaName(), rename.to()));
    } else if (command instanceof ViewCommand.Move move) {
      return alter(
          move.name(),
          move.ifExists(),
          view -> moved(view, names.schema(move.schema().names), view.ref().name().name()));
    }
    ViewCommand.RenameColumn rename = (ViewCommand.RenameColumn) command;
    return alter(
        rename.name(), rename.ifExists(), view -> renamed(view, rename.column(), rename.to()));
  }

  private BoundStatement create(ViewCommand.Create create) {
    boolean alters = create.existing() == ViewCommand.Existing.REQUIRED;
    TableName name = alters ? view(create.name()).ref().name() : names.created(create.name().names);
    Optional<TableNames.Found> old = at(name);
    if (old.isPresent() && create.existing() == ViewCommand.Existing.REFUSED) {
      throw taken(name);
    }
    old.ifPresent(found -> requireView(found, create.name()));

    Map<String, String> properties = new HashMap<>();
    ViewQuery query;
    List<Column> given;
    try {
      query = ViewQuery.written(binding, name, create.sql(), create.modes(), properties);
      given = binding.views.bind(binding, query).columns();
    } catch (GatewayException e) {
      throw Views.withoutPosition(e, e.getMessage())
          .at(e.position() == 0 ? 0 : e.position() + create.position() - 1);
    }
    List<TableColumn> columns = named(given, create.columns());
    if (query.dialect() == ViewDialect.POSTGRESQL) {
      old.ifPresent(found -> requireKept(found, columns));
    }
    List<String> path = binding.context.existingSchemas();
    ViewDefinition definition =
        new ViewDefinition(
            columns,
            Map.of(query.dialect().label(), create.sql()),
            query.dialect() == ViewDialect.TRINO ? binding.context.catalog() : null,
            List.of((path.isEmpty() ? name.schema() : path.get(0)).split("\\.", -1)),
            properties,
            Map.of(),
            ViewDefinition.Guards.NONE);
    return changing(
        alters ? "ALTER VIEW" : "CREATE VIEW",
        List.of(
            new ViewChange.Put(
                name, definition, create.existing() != ViewCommand.Existing.REFUSED)),
        create.asDefiner() ? List.of(AS_READER) : List.of());
  }

  private List<TableColumn> named(List<Column> given, List<String> listed) {
    boolean exactly = binding.follows(Convention.FULL_VALUE_LISTS) && !listed.isEmpty();
    if (given.isEmpty()) {
      throw Errors.unsupported("a view needs at least one column");
    } else if (listed.size() > given.size() || (exactly && listed.size() < given.size())) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR,
          "the view names %d columns, and its query gives %d"
              .formatted(listed.size(), given.size()));
    }
    List<String> all =
        FromBinder.renamed(binding, "", given.stream().map(Column::name).toList(), listed);
    DefinitionBinder.requireDistinct(all, binding.follows(Convention.CASELESS_COLUMNS));
    return IntStream.range(0, all.size())
        .mapToObj(i -> new TableColumn(i + 1, all.get(i), given.get(i).type().carrier(), false))
        .toList();
  }

  /** In PostgreSQL a replacement may only add columns, unless it mends a view that fails. */
  private void requireKept(TableNames.Found old, List<TableColumn> columns) {
    List<Column> kept;
    try {
      kept = columns(old);
    } catch (GatewayException e) {
      if (e.code().category() != ErrorCode.Category.USER) {
        throw e;
      }
      return;
    }
    for (int i = 0; i < kept.size(); i++) {
      Column was = kept.get(i);
      String change = null;
      if (i == columns.size()) {
        change = "cannot drop columns from view";
      } else if (!was.name().equals(columns.get(i).name())) {
        change =
            "cannot change name of view column \"%s\" to \"%s\""
                .formatted(was.name(), columns.get(i).name());
      } else if (!was.type().is(columns.get(i).type().kind())) {
        change =
            "cannot change data type of view column \"%s\" from %s to %s"
                .formatted(
                    was.name(),
                    TypeNames.shown(was.type()),
                    TypeNames.shown(columns.get(i).type()));
      }
      if (change != null) {
        throw new GatewayException(ErrorCode.INVALID_TABLE_DEFINITION, change)
            .withHint("Drop the view, and create it again.");
      }
    }
  }

  private BoundStatement drop(ViewCommand.Drop drop) {
    List<ViewChange> changes = new ArrayList<>();
    List<String> notices = new ArrayList<>();
    for (SqlIdentifier name : drop.names()) {
      String missing = "view \"" + String.join(".", name.names) + "\" does not exist";
      if (find(name).isPresent()) {
        changes.add(new ViewChange.Drop(view(name).ref().name()));
      } else if (drop.ifExists()) {
        notices.add(missing + ", skipping");
      } else {
        throw new GatewayException(ErrorCode.UNDEFINED_TABLE, missing);
      }
    }
    return changing("DROP VIEW", changes.stream().distinct().toList(), notices);
  }

  private BoundStatement alter(
      SqlIdentifier name, boolean ifExists, Function<TableNames.Found, ViewChange> change) {
    return ifExists && find(name).isEmpty()
        ? changing(
            "ALTER VIEW",
            List.of(),
            List.of("relation \"" + String.join(".", name.names) + "\" does not exist, skipping"))
        : changing("ALTER VIEW", List.of(change.apply(view(name))), List.of());
  }

  private ViewChange moved(TableNames.Found view, SchemaName schema, String name) {
    TableName to = new TableName(schema.catalog(), schema.name(), name);
    if (!binding.context.tables().hasSchema(schema)) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_SCHEMA, "schema \"" + schema.name() + "\" does not exist");
    } else if (at(to).isPresent()) {
      throw taken(to);
    }
    return rename(view.ref().name(), to);
  }

  private ViewChange renamed(TableNames.Found view, String column, String to) {
    if (view.column(to).isPresent()) {
      throw new GatewayException(
          ErrorCode.DUPLICATE_COLUMN, "column \"" + to + "\" of the view already exists");
    }
    return new ViewChange.RenameColumn(view.ref().name(), column(view, column), to);
  }

  private static String column(TableNames.Found view, String name) {
    return view.column(name)
        .map(TableColumn::name)
        .orElseThrow(
            () ->
                new GatewayException(
                    ErrorCode.UNDEFINED_COLUMN, "column \"" + name + "\" does not exist"));
  }

  private Optional<TableNames.Found> find(SqlIdentifier name) {
    return names.find(name.names, TableVersion.CURRENT);
  }

  private Optional<TableNames.Found> at(TableName name) {
    return names
        .in(name.schemaName())
        .find(List.of(name.schema(), name.name()), TableVersion.CURRENT)
        .filter(found -> found.ref().metadata() == null);
  }

  private TableNames.Found view(SqlIdentifier name) {
    TableNames.Found found = names.existing(name.names, TableVersion.CURRENT);
    requireView(found, name);
    return found;
  }

  private static void requireView(TableNames.Found found, SqlIdentifier name) {
    if (found.view() == null) {
      throw new GatewayException(
              ErrorCode.WRONG_OBJECT_TYPE, "\"" + found.ref().name().name() + "\" is not a view")
          .at(SyntaxNode.position(name));
    }
  }

  private static GatewayException taken(TableName name) {
    return new GatewayException(
        ErrorCode.DUPLICATE_TABLE, "relation \"" + name.name() + "\" already exists");
  }

  private static BoundStatement changing(
      String command, List<ViewChange> changes, List<String> notices) {
    List<TableName> written =
        changes.stream()
            .flatMap(
                change ->
                    change instanceof ViewChange.Rename rename
                        ? Stream.of(rename.view(), rename.to())
                        : Stream.of(change.view()))
            .toList();
    return BoundStatement.of(
        new Statement.ChangeViews(command, changes, notices), StatementKind.DDL, written);
  }
}
