package io.lakegate.sql.trino;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Convention;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.bind.Rules;
import io.lakegate.sql.bind.Scope;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.trino.function.TrinoCalls;
import io.lakegate.sql.trino.type.Operations;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.TrinoCoercions;
import io.lakegate.sql.trino.type.TrinoComparisons;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;

/** Trino's rules, under which few values change their type without a cast. */
record TrinoRules(Binding binding) implements Rules {

  @Override
  public Set<Convention> conventions() {
    Set<Convention> all = EnumSet.range(Convention.ORDER_ON_OUTPUT, Convention.EXACT_RECURSION);
    all.addAll(
        List.of(
            Convention.CASELESS_COLUMNS, Convention.NO_ROW_VALUES, Convention.FULL_VALUE_LISTS));
    return all;
  }

  @Override
  public void admit(SqlNode node) {
    if (SyntaxNode.of(node) instanceof Syntax.Table table && table.name().names.size() > 3) {
      throw TrinoError.SYNTAX_ERROR.error("Too many dots in table name");
    }
  }

  @Override
  public GatewayException worded(GatewayException fault, SqlNode node) {
    return new TrinoFaults(binding.context).worded(fault, node);
  }

  @Override
  public List<Scope.Named> seen(TableRef table, List<Scope.Named> columns) {
    return new TrinoTables(binding).seen(table, columns);
  }

  /** A map gives two columns, and an array of rows one for each field. */
  @Override
  public Optional<List<Scope.Named>> unnested(ExpressionBinder expressions, Syntax.Call call) {
    Operations operations = new Operations(binding);
    List<Scope.Named> arrays = new ArrayList<>();
    for (Expr value : expressions.bindAll(call.arguments())) {
      DataType type = value.type();
      if (!type.is(TypeKind.ARRAY) && !type.is(TypeKind.MAP)) {
        throw Errors.invalidArgument("Cannot unnest type: " + TrinoTypes.name(type));
      } else if (type.is(TypeKind.ARRAY) && !type.element().is(TypeKind.STRUCT)) {
        arrays.add(new Scope.Named("", value));
      } else if (value.isVolatile()) {
        throw Errors.unsupported("UNNEST of a random map, or of random rows, is not supported");
      } else if (type.is(TypeKind.MAP)) {
        operations.sides(value).forEach(side -> arrays.add(new Scope.Named("", side)));
      } else {
        List<Column> fields = type.element().fields();
        IntStream.range(0, fields.size())
            .forEach(
                i ->
                    arrays.add(
                        new Scope.Named(
                            TrinoTypes.fieldName(fields.get(i)).orElse(""),
                            operations.each(value, row -> operations.field(row, i)))));
      }
    }
    return Optional.of(arrays);
  }

  @Override
  public Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    return Optional.ofNullable(new TrinoExpressions(binding, expressions).bind(node));
  }

  @Override
  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    return new TrinoCalls(binding).call(name, arguments, modifiers);
  }

  @Override
  public Expr required(Expr value, DataType type, String clause) {
    DataType given = value.type();
    if (TrinoCoercions.allows(given, type)) {
      Expr converted = converted(value, type);
      return clause.equals("WHERE") || clause.equals("HAVING")
          ? TrinoSubqueries.asFilter(converted)
          : converted;
    } else if (given.is(TypeKind.INTERVAL) && type.equals(DataType.INTERVAL)) {
      return Operations.carried(value);
    } else if (clause.equals("RANGE") && given.kind().isNumber() && type.kind().isNumber()) {
      throw Errors.unsupported(
          "RANGE with an offset of a wider type than its column's is not supported");
    }
    throw TrinoError.TYPE_MISMATCH.error(
        clause
            + " needs a value of type "
            + TrinoTypes.name(type)
            + ", not "
            + TrinoTypes.name(given));
  }

  /** Any value that has a type in common with the column is cast to it. */
  @Override
  public Expr assigned(Expr value, TableColumn column) {
    DataType stored = TrinoTables.stored(column.type());
    if (TrinoCoercions.common(value.type(), stored).isEmpty()) {
      throw TrinoError.TYPE_MISMATCH.error(
          "Column '"
              + column.name()
              + "' is of type "
              + TrinoTypes.name(stored)
              + ", and the value of type "
              + TrinoTypes.name(value.type()));
    }
    Expr cast = Operations.carried(new TrinoCasts(binding).cast(value, stored));
    return column.type().kind().isJson()
        ? binding.casts.to(cast, column.type())
        : binding.casts.assigned(cast, column);
  }

  @Override
  public DataType commonType(List<Expr> values, String construct) {
    List<DataType> types = values.stream().map(Expr::type).distinct().toList();
    return new TrinoCasts(binding)
        .common(types)
        .orElseThrow(
            () ->
                TrinoError.TYPE_MISMATCH.error(
                    types.stream()
                        .map(TrinoTypes::name)
                        .collect(
                            joining(", ", "The types of " + construct + " do not match: ", ""))));
  }

  @Override
  public Expr converted(Expr value, DataType type) {
    return new TrinoCasts(binding).coerced(value, type);
  }

  @Override
  public List<Expr> comparable(List<Expr> values) {
    return new TrinoComparisons(binding).comparable(values);
  }

  @Override
  public List<Expr> paired(Expr left, Expr right) {
    TrinoComparisons comparisons = new TrinoComparisons(binding);
    return List.of(comparisons.joinKey(left), right);
  }

  /** What has no order is found once the whole query is bound. */
  @Override
  public Expr sortable(Expr value) {
    return value;
  }

  @Override
  public Optional<Query> storable(Query query) {
    return Optional.of(new TrinoResults(binding).storable(query));
  }

  @Override
  public Query shown(Query query) {
    return new TrinoResults(binding).shown(query);
  }

  @Override
  public String outputName(SqlNode item, Scope scope) {
    return SyntaxNode.of(item) instanceof Syntax.Alias alias ? alias.name() : "";
  }
}
