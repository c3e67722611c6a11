package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** {@code jsonb_to_recordset} and its kin, whose columns the query defines. */
record JsonRecords(Binding binding, Scope lateral) {
  FromBinder.Bound bind(Syntax.DefinedColumns function) {
    Syntax.Call call = (Syntax.Call) requireNonNull(SyntaxNode.of(function.call()));
    String name = call.simpleName();
    if (!name.matches("jsonb?_to_record(set)?") || call.arguments().size() != 1) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR,
          "a column definition list is only allowed for functions returning \"record\"");
    }
    String type = name.substring(0, name.indexOf('_'));
    Expr json =
        new ExpressionBinder(
                binding, new Clause("functions in FROM", lateral, Set.of(), null, null))
            .bind(call.arguments().get(0));
    Expr array =
        binding.calls.sql(
            (name.endsWith("set") ? "_%1$s_objects($1)" : "array[_%1$s_object($1)]")
                .formatted(type),
            List.of(json),
            null);
    From.Unnest objects = new From.Unnest(binding.newId(), List.of(array), false);
    List<Expr> values =
        function.columns().stream().map(each -> value(objects.columnRefs().get(0), each)).toList();
    From.Derived rows = new From.Derived(binding.newId(), Layers.over(objects, values), true);
    List<Column> columns =
        IntStream.range(0, values.size())
            .mapToObj(i -> new Column(function.columns().get(i).name(), values.get(i).type()))
            .toList();
    return FromBinder.Bound.of(
        rows,
        function.alias() == null ? name : function.alias(),
        null,
        FromBinder.positional(rows.id(), columns));
  }

  /** A member is read as text in the column's type, unless that is JSON or an array. */
  private Expr value(Expr object, Syntax.DefinedColumn column) {
    DataType type = TypeRules.resolve(column.type());
    DataType scalar = type.is(TypeKind.ARRAY) ? type.element() : type;
    String member =
        type.is(TypeKind.ARRAY)
            ? "_json_elements(($1 -> $2)::json, $3)"
            : type.kind().isJson()
                ? "case when $1 ->> $2 is not null then $1 -> $2 end"
                : "$1 ->> $2";
    Expr text =
        binding.calls.sql(
            member,
            List.of(
                object,
                Expr.Literal.of(column.name()),
                Conditions.constant(scalar.kind().isJson())),
            null);
    return type.kind().isString()
        ? binding.casts.assigned(text, new TableColumn(0, column.name(), type, false))
        : binding.casts.written(text, column.type());
  }
}
