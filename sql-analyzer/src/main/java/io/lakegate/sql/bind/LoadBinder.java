package io.lakegate.sql.bind;

import com.google.common.collect.Sets;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.api.type.WireType;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.GrammarSupport;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Binds a bulk load as an {@code INSERT} that selects from the client's rows, so that whatever
 * holds for inserts holds for it.
 */
final class LoadBinder {
  private final Binding binding;
  private final Command.Load load;
  private final TableNames.Found table;
  private final SqlParserPos position;

  LoadBinder(Binding binding, Command.Load load) {
    this.binding = binding;
    this.load = load;
    this.table = new TableNames(binding.context, binding.conventions).target(load.table());
    this.position = load.table().getParserPosition();
  }

  BoundStatement bind() {
    List<TableColumn> fields = fields();
    checkForcedColumns(fields);
    List<String> names = fields.stream().map(TableColumn::name).toList();
    SqlNode source = node(new Syntax.Upload(table.ref().name().name(), fields));
    // As in MySQL, an assignment sees those before it.
    for (Command.Assignment assignment : load.set()) {
      String name = column(assignment.column()).name();
      names = new ArrayList<>(names);
      names.remove(name);
      List<SqlNode> items = new ArrayList<>(identifiers(names));
      if (assignment.value().getKind() != SqlKind.DEFAULT) {
        names.add(name);
        items.add(node(new Syntax.Alias(assignment.value(), name, List.of())));
      }
      source =
          node(
              new Syntax.Alias(
                  node(new Syntax.Derived(select(items, source, null), false)),
                  table.ref().name().name(),
                  List.of()));
    }
    List<SqlNode> columns =
        identifiers(
            names.stream().filter(name -> table.schema().column(name).isPresent()).toList());
    if (columns.isEmpty()) {
      throw Errors.unsupported("a load must give a value for at least one column");
    }
    BoundStatement insert =
        new StatementBinder(binding)
            .bind(
                new Command.Insert(
                    load.table(),
                    new SqlNodeList(columns, position),
                    select(columns, source, load.where()),
                    null,
                    "system",
                    load.conflict()));
    return new BoundStatement(
        new Statement.Load(
            table.ref().name(),
            fields,
            load.format(),
            binding.context.timeZone(),
            this::assigned,
            insert.statement()),
        insert.kind(),
        insert.reads(),
        insert.columns(),
        insert.written());
  }

  /** Numbered from 1. A field has its column's type, and a variable is text. */
  private List<TableColumn> fields() {
    List<Column> given =
        load.fields() == null
            ? table.schema().columns().stream()
                .map(each -> new Column(each.name(), each.type()))
                .toList()
            : load.fields().stream().map(this::field).toList();
    List<TableColumn> fields = new ArrayList<>();
    for (int i = 0; i < given.size(); i++) {
      Column field = given.get(i);
      // A variable such as @dummy may take several fields, and keeps the last.
      boolean replaced = isVariable(field.name()) && given.lastIndexOf(field) > i;
      fields.add(
          new TableColumn(i + 1, field.name() + (replaced ? " " + i : ""), field.type(), false));
    }
    DefinitionBinder.requireDistinct(fields.stream().map(TableColumn::name).toList(), false);
    return fields;
  }

  private boolean isVariable(String name) {
    return load.format() instanceof UploadFormat.LocalFile && name.startsWith("@");
  }

  private Column field(SqlIdentifier name) {
    if (isVariable(name.getSimple())) {
      return new Column(name.getSimple(), DataType.TEXT);
    }
    TableColumn column = column(name);
    return new Column(column.name(), column.type());
  }

  private TableColumn column(SqlIdentifier name) {
    return InsertBinder.column(table, name.getComponent(name.names.size() - 1));
  }

  private void checkForcedColumns(List<TableColumn> fields) {
    if (load.format() instanceof UploadFormat.Copy copy) {
      for (String name : Sets.union(copy.forceNotNull(), copy.forceNull())) {
        column(new SqlIdentifier(name, position));
        if (fields.stream().noneMatch(field -> field.name().equals(name))) {
          throw new GatewayException(
              ErrorCode.INVALID_COLUMN_REFERENCE,
              "FORCE_NULL or FORCE_NOT_NULL column \"" + name + "\" not referenced by COPY");
        }
      }
    }
  }

  /** Converts a value as if it were a constant of an {@code INSERT}. */
  private @Nullable Object assigned(Object value, DataType type, TableColumn field) {
    boolean mysqlText =
        type.is(TypeKind.UNKNOWN) && load.format() instanceof UploadFormat.LocalFile;
    DataType given = WireType.innermost(type);
    boolean alike =
        WireType.dimensions(type) == WireType.dimensions(field.type())
            && (given.is(TypeKind.UNKNOWN) || given.is(WireType.innermost(field.type()).kind()));
    if (!mysqlText && (alike || type.is(TypeKind.UNKNOWN))) {
      // A cast between equal types would leave lengths and scales unchecked.
      return binding.conversions.convert(value, type, field.type(), false);
    }
    Expr constant = new Expr.Literal(mysqlText ? DataType.TEXT : type, value);
    Expr stored = binding.rules.assigned(constant, field);
    if (stored instanceof Expr.Literal literal && !(mysqlText && isEndless(literal.value()))) {
      return literal.value();
    }
    // The binder has put the error off, as it does for any constant.
    TypeKind kind = field.type().kind();
    boolean outOfRange =
        stored.anyMatch(Expr.Literal.of(ErrorCode.NUMERIC_OUT_OF_RANGE.sqlState())::equals);
    throw new GatewayException(
        outOfRange
            ? ErrorCode.NUMERIC_OUT_OF_RANGE
            : kind.isJson()
                ? ErrorCode.INVALID_JSON_TEXT
                : kind == TypeKind.TIME || TypeRules.isPoint(kind)
                    ? ErrorCode.INVALID_DATETIME_FORMAT
                    : ErrorCode.INVALID_TEXT_REPRESENTATION,
        (outOfRange ? "Out of range " : "Incorrect ")
            + field.type()
            + " value: "
            + Errors.quoted(value.toString()));
  }

  /** MySQL has no such numbers. */
  private static boolean isEndless(@Nullable Object value) {
    return (value instanceof Double || value instanceof Float)
        && !Double.isFinite(((Number) value).doubleValue());
  }

  private List<SqlNode> identifiers(List<String> names) {
    return names.stream().<SqlNode>map(name -> new SqlIdentifier(name, position)).toList();
  }

  private SqlNode select(List<SqlNode> items, SqlNode from, @Nullable SqlNode where) {
    return node(new Syntax.Select(false, List.of(), items, from, where, null, null, Map.of()));
  }

  private SqlNode node(Syntax syntax) {
    return GrammarSupport.node(position, syntax);
  }
}
