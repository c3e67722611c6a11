package io.lakegate.sql.trino;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.TrinoError;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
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
import io.lakegate.sql.trino.type.TrinoCasts;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;

/** Trino's rules, under which few values change their type without a cast. */
record TrinoRules(Binding binding) implements Rules {

  @Override
  public Set<Convention> conventions() {
    return EnumSet.of(Convention.CASELESS_COLUMNS, Convention.NO_ROW_VALUES);
  }

  @Override
  public Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    Syntax syntax = SyntaxNode.of(node);
    Expr bound = null;
    if (syntax instanceof Syntax.Text text) {
      bound = new Expr.Literal(TrinoTypes.varchar(text.value().codePoints().count()), text.value());
    } else if (node instanceof SqlLiteral literal && literal.getValue() == null) {
      bound = new Expr.Literal(TrinoTypes.UNKNOWN, null);
    } else if (syntax instanceof Syntax.Cast cast) {
      bound =
          new TrinoCasts(binding)
              .cast(expressions.bind(cast.operand()), requireNonNull(cast.type().resolved()));
    } else if (syntax instanceof Syntax.Call call) {
      bound = new TrinoCalls(binding).bind(expressions, call);
    }
    return Optional.ofNullable(bound);
  }

  @Override
  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    return new TrinoCalls(binding).call(name, arguments, modifiers);
  }

  @Override
  public Expr required(Expr value, DataType type, String clause) {
    return new TrinoCasts(binding).cast(value, type);
  }

  @Override
  public Expr assigned(Expr value, TableColumn column) {
    return new TrinoCasts(binding).cast(value, column.type());
  }

  @Override
  public DataType commonType(List<Expr> values, String construct) {
    return new TrinoCasts(binding)
        .common(values.stream().map(Expr::type).toList())
        .orElseThrow(
            () ->
                TrinoError.TYPE_MISMATCH.error(
                    construct + " has values of types that do not match"));
  }

  @Override
  public Expr converted(Expr value, DataType type) {
    return new TrinoCasts(binding).coerced(value, type);
  }

  @Override
  public List<Expr> comparable(List<Expr> values) {
    DataType type = commonType(values, "a comparison");
    return values.stream().map(value -> converted(value, type)).toList();
  }

  @Override
  public List<Expr> paired(Expr left, Expr right) {
    return List.of(left, right);
  }

  @Override
  public Query shown(Query query) {
    return query;
  }

  @Override
  public String outputName(SqlNode item, Scope scope) {
    return SyntaxNode.of(item) instanceof Syntax.Alias alias ? alias.name() : "";
  }
}
