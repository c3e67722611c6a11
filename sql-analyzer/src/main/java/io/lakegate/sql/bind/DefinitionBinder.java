package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.render.QuerySql;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;

/** Binds the statements that create and drop schemas and tables. */
final class DefinitionBinder {
  private static final int MAX_COLUMNS = 10_000;

  private final Binding binding;
  private final TableNames names;

  DefinitionBinder(Binding binding) {
    this.binding = binding;
    this.names = new TableNames(binding.context, binding.conventions);
  }

  /** Empty if the statement is none of these. */
  Optional<BoundStatement> bind(Command command) {
    BoundStatement bound = null;
    if (command instanceof Command.CreateTable create) {
      bound = createTable(create);
    } else if (command instanceof Command.DropTables drop) {
      List<TableName> tables =
          drop.names().stream().map(name -> dropped(name, drop.ifExists())).distinct().toList();
      bound =
          BoundStatement.of(
              new Statement.DropTables(tables, drop.ifExists()), StatementKind.DDL, tables);
    } else if (command instanceof Command.CreateSchema create) {
      bound =
          BoundStatement.of(
              new Statement.CreateSchema(names.schema(create.name().names), create.ifNotExists()),
              StatementKind.DDL,
              List.of());
    } else if (command instanceof Command.DropSchema drop) {
      bound =
          BoundStatement.of(
              new Statement.DropSchema(
                  names.schema(drop.name().names), drop.ifExists(), drop.cascade()),
              StatementKind.DDL,
              List.of());
    }
    return Optional.ofNullable(bound);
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

  private BoundStatement createTable(Command.CreateTable create) {
    TableName name = names.created(create.name().names);
    Query query =
        create.query() == null ? null : storable(binding.queries.bind(create.query(), Scope.EMPTY));
    List<TableColumn> columns = query == null ? declared(create.columns()) : derived(create, query);
    if (columns.isEmpty() || columns.size() > MAX_COLUMNS) {
      throw new GatewayException(
          columns.isEmpty() ? ErrorCode.INVALID_TABLE_DEFINITION : ErrorCode.LIMIT_EXCEEDED,
          "a table needs from 1 to " + MAX_COLUMNS + " columns");
    }
    requireDistinct(
        columns.stream().map(TableColumn::name).toList(),
        binding.follows(Convention.CASELESS_COLUMNS));
    TableSchema schema = new TableSchema(columns);
    TableOptions options = new TableOptions(binding, create, schema);
    TableDefinition table =
        new TableDefinition(name, schema, options.partitioning(), options.properties());
    Query rows = create.withData() ? query : null;
    return new BoundStatement(
        new Statement.CreateTable(
            table,
            create.ifNotExists(),
            rows == null ? null : new QuerySql(rows, binding.context.timeZone())),
        StatementKind.DDL,
        rows,
        List.of(),
        List.of(name));
  }

  private static List<TableColumn> declared(List<Command.ColumnDefinition> definitions) {
    return IntStream.range(0, definitions.size())
        .mapToObj(
            i ->
                new TableColumn(
                    i + 1,
                    definitions.get(i).name().getSimple(),
                    type(definitions.get(i)),
                    definitions.get(i).notNull()))
        .toList();
  }

  static DataType type(Command.ColumnDefinition column) {
    if (column.type() == null) {
      throw new GatewayException(
              ErrorCode.SYNTAX_ERROR, "column \"" + column.name().getSimple() + "\" needs a type")
          .at(SyntaxNode.position(column.name()));
    }
    DataType type = TypeRules.resolve(column.type());
    if (column.type().modifiers().stream().anyMatch(digits -> digits < 6)
        && (type.is(TypeKind.TIME) || TypeRules.isPoint(type.kind()))) {
      throw Errors.unsupported("Iceberg stores times to the microsecond")
          .withHint("Leave out the precision.")
          .at(column.type().position());
    }
    return stored(type);
  }

  private static List<TableColumn> derived(Command.CreateTable create, Query query) {
    if (create.columns().stream().anyMatch(column -> column.type() != null || column.notNull())) {
      throw new GatewayException(
              ErrorCode.SYNTAX_ERROR,
              "the columns of CREATE TABLE AS take their types from the query")
          .withHint("Give only their names, and cast in the query.");
    }
    List<String> names =
        FromBinder.renamed(
            String.join(".", create.name().names),
            query.columns().stream().map(Column::name).toList(),
            create.columns().stream().map(column -> column.name().getSimple()).toList());
    return IntStream.range(0, names.size())
        .mapToObj(i -> new TableColumn(i + 1, names.get(i), query.columns().get(i).type(), false))
        .toList();
  }

  /**
   * A computed numeric's precision only bounds this query's values, so the column gets all there
   * is.
   */
  private Query storable(Query query) {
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
          DataType type = stored(item.type());
          boolean widen = computed.contains(index) && type.is(TypeKind.NUMERIC);
          return binding.casts.to(
              item,
              widen ? DataType.numeric(DataType.MAX_PRECISION, type.scale(), type.form()) : type);
        });
  }

  private static DataType stored(DataType type) {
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
      if (!seen.add(anyCase ? name.toLowerCase(Locale.ROOT) : name)) {
        throw new GatewayException(
            ErrorCode.DUPLICATE_COLUMN, "column \"" + name + "\" specified more than once");
      }
    }
  }
}
