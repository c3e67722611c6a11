package io.lakegate.sql.trino.type;

import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Operators;
import java.util.List;

/** Compares values as Trino does. */
public record TrinoComparisons(Binding binding) {

  public Expr compare(Operator operator, Expr left, Expr right) {
    return binding.calls.sql(
        "$1 " + Operators.symbol(operator) + " $2", List.of(left, right), null);
  }
}
