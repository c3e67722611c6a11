package io.lakegate.sql.bind;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Set;

/** {@code TABLESAMPLE}. Both methods draw each row by itself, so they save no reading. */
record Samples(Binding binding, Scope outer) {
  FromBinder.Bound of(Syntax.Sample sample, FromBinder.Bound table) {
    if (!Set.of("system", "bernoulli").contains(sample.method())) {
      throw new GatewayException(
          ErrorCode.UNDEFINED_OBJECT, "tablesample method " + sample.method() + " does not exist");
    }
    if (table.relations().size() != 1 || table.relations().get(0).name().isEmpty()) {
      throw Errors.unsupported("TABLESAMPLE can only be applied to a table");
    }
    Expr draw = binding.calls.call("*", binding.calls.call("random"), Expr.Literal.of(100));
    List<Column> columns =
        table.columns().stream().map(each -> new Column(each.name(), each.value().type())).toList();
    Query.Select drawn =
        Query.Select.of(
            columns,
            table.columns().stream().map(Scope.Named::value).toList(),
            table.from(),
            binding.comparisons.compare(Operator.LT, draw, percent(sample)));
    From.Derived source = new From.Derived(binding.newId(), drawn, false);
    Scope.Relation named = table.relations().get(0);
    return FromBinder.Bound.of(
        source, named.name(), named.table(), FromBinder.positional(source.id(), columns));
  }

  private Expr percent(Syntax.Sample sample) {
    Expr percent =
        new ExpressionBinder(binding, new Clause("TABLESAMPLE", outer, Set.of(), null, null))
            .as(sample.percent(), DataType.DOUBLE, "TABLESAMPLE");
    if (percent instanceof Expr.Literal literal
        && !(literal.value() instanceof Double number && number >= 0 && number <= 100)) {
      throw Errors.invalidArgument("sample percentage must be between 0 and 100");
    }
    return percent;
  }
}
