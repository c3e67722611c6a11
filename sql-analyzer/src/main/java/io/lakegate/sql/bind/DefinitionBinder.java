package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.Index;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.TableAction;
import io.lakegate.sql.parse.TableCommand;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Dimensions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Records;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;

/** Binds the statements that create, alter and drop schemas and tables. */
final class DefinitionBinder {
  private final Binding binding;
  private final TableNames names;

  DefinitionBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
  }

  BoundStatement bind(Command command) {
    if (command instanceof Command.Table table) {
      return table.command() instanceof TableCommand.Create create
          ? createTable(create)
          : new AlterBinder(binding).bind(table.command());
    } else if (command instanceof Command.DropTables drop) {
      List<TableName> tables =
          drop.names().stream().map(name -> dropped(name, drop.ifExists())).distinct().toList();
      return BoundStatement.of(
          new Statement.DropTables(tables, drop.ifExists()), StatementKind.DDL, tables);
    } else if (command instanceof Command.CreateSchema create) {
      return BoundStatement.of(
          new Statement.CreateSchema(names.schema(create.name().names), create.ifNotExists()),
          StatementKind.DDL,
          List.of());
    }
    Command.DropSchema drop = (Command.DropSchema) command;
    return BoundStatement.of(
        new Statement.DropSchema(names.schema(drop.name().names), drop.ifExists(), drop.cascade()),
        StatementKind.DDL,
        List.of());
  }

  private TableName dropped(SqlIdentifier name, boolean ifExists) {
    if (!ifExists || names.find(name.names, TableVersion.CURRENT).isPresent()) {
      return names.target(name).ref().name();
    }
    int last = name.names.size() - 1;
    SchemaName schema =
        names.schema(
            last == 0
                ? List.of(binding.context.searchPath().stream().findFirst().orElse("public"))
                : name.names.subList(0, last));
    return new TableName(schema.catalog(), schema.name(), name.names.get(last));
  }

  private BoundStatement createTable(TableCommand.Create create) {
    TableDraft draft = new TableDraft(binding, created(create), null);
    Query query =
        create.query() == null ? null : storable(binding.queries.bind(create.query(), Scope.EMPTY));
    List<TableAction> parts = new ArrayList<>(create.parts());
    if (query != null) {
      List<String> columns = derivedNames(create, query);
      requireDistinct(columns, false);
      for (int i = 0; i < columns.size(); i++) {
        draft.add(columns.get(i), query.columns().get(i).type(), false);
      }
      parts.removeIf(TableAction.AddColumn.class::isInstance);
    }
    draft.apply(parts);
    Query rows = create.withData() ? query : null;
    return new BoundStatement(
        new Statement.CreateTable(
            draft.options.definition(),
            create.ifNotExists(),
            rows == null ? null : new QuerySql(rows, binding.context.timeZone()),
            create.onCommit(),
            List.copyOf(draft.notices)),
        StatementKind.DDL,
        rows,
        List.of(),
        List.of(draft.name));
  }

  /** MySQL lets a temporary table's name have a database, which is then of no account. */
  private TableName created(TableCommand.Create create) {
    List<String> written = create.name().names;
    String simple = written.get(written.size() - 1);
    TableName name =
        create.temporary() && (written.size() == 1 || binding.follows(Convention.DATABASES))
            ? new TableName(binding.context.catalog(), TableName.TEMP_SCHEMA, simple)
            : names.created(written);
    boolean temporary = name.schema().equals(TableName.TEMP_SCHEMA);
    if (!temporary && (create.temporary() || create.onCommit() != null)) {
      throw new GatewayException(
          ErrorCode.INVALID_TABLE_DEFINITION,
          create.temporary()
              ? "cannot create temporary relation in non-temporary schema"
              : "ON COMMIT can only be used on temporary tables");
    }
    return name;
  }

  private List<String> derivedNames(TableCommand.Create create, Query query) {
    List<String> given = new ArrayList<>();
    for (TableAction part : create.parts()) {
      if (part instanceof TableAction.AddColumn column
          && column.type() == null
          && column.parts().isEmpty()) {
        given.add(column.column().getSimple());
      } else if (part instanceof TableAction.AddColumn
          || part instanceof TableAction.Like
          || part instanceof TableAction.AddCheck
          || (part instanceof TableAction.AddIndex index && index.kind() != Index.Kind.HINT)) {
        throw new GatewayException(
                ErrorCode.SYNTAX_ERROR,
                "the columns of CREATE TABLE AS take their types from the query")
            .withHint("Give only their names, cast in the query, and add constraints afterwards.");
      }
    }
    return FromBinder.renamed(
        binding,
        String.join(".", create.name().names),
        query.columns().stream().map(Column::name).toList(),
        given);
  }

  /**
   * A computed numeric's precision only bounds this query's values, so the column gets all there
   * is.
   */
  private Query storable(Query query) {
    Optional<Query> own = binding.rules.storable(query);
    if (own.isPresent()) {
      return own.get();
    }
    Set<Integer> computed = new HashSet<>();
    if (query instanceof Query.Select select) {
      IntStream.range(0, select.items().size())
          .filter(
              i ->
                  select.items().get(i) instanceof Expr.Call
                      || select.items().get(i) instanceof Expr.Literal)
          .forEach(computed::add);
    }
    return Layers.converted(
        binding,
        query,
        (index, item) -> {
          if (Records.areIn(item.type()) || Dimensions.areSeveral(item.type())) {
            throw Errors.unsupported(
                    "a row value or an array of several dimensions cannot be stored")
                .withHint("Convert it with to_jsonb.");
          }
          DataType type = stored(item.type());
          boolean widen = computed.contains(index) && type.is(TypeKind.NUMERIC);
          return binding.casts.to(
              binding.rules.kept(item),
              widen ? DataType.numeric(DataType.MAX_PRECISION, type.scale(), type.form()) : type);
        });
  }

  static DataType stored(DataType type) {
    if (type.is(TypeKind.ARRAY)) {
      return DataType.array(stored(type.element()));
    }
    return type.form() != NumericForm.FIXED
        ? DataType.NUMERIC
        : type.equals(DataType.character(0)) ? DataType.TEXT : type;
  }

  static void requireDistinct(List<String> columns, boolean anyCase) {
    Set<String> seen = new HashSet<>();
    for (String name : columns) {
      if (name.isEmpty()) {
        throw TrinoError.MISSING_COLUMN_NAME
            .error("every column needs a name")
            .withHint("Give it one with AS.");
      } else if (!seen.add(anyCase ? name.toLowerCase(Locale.ROOT) : name)) {
        throw new GatewayException(
            ErrorCode.DUPLICATE_COLUMN, "column \"" + name + "\" specified more than once");
      }
    }
  }
}
