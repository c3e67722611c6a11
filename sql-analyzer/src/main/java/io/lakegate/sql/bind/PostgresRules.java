package io.lakegate.sql.bind;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Records;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** PostgreSQL's rules, in whose terms the binder is written. */
record PostgresRules(Binding binding) implements Rules {
  @Override
  public Set<Convention> conventions() {
    return Set.of(Convention.OUTER_AGGREGATES, Convention.KEYED_GROUPS);
  }

  @Override
  public Optional<Expr> bind(ExpressionBinder expressions, SqlNode node) {
    return binding
        .counters
        .bind(expressions, node)
        .or(() -> new CatalogColumns(binding).bind(expressions, node));
  }

  @Override
  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    return new PostgresAggregates(binding).call(name, arguments, modifiers);
  }

  @Override
  public Expr sortable(Expr value) {
    return new JsonKeys(binding).sortable(value);
  }

  @Override
  public Expr matchable(Expr value) {
    return new JsonKeys(binding).matchable(value);
  }

  @Override
  public Expr required(Expr value, DataType type, String clause) {
    return binding.casts.required(value, type, clause);
  }

  @Override
  public Expr assigned(Expr value, TableColumn column) {
    return binding.casts.assigned(value, column);
  }

  @Override
  public DataType commonType(List<Expr> values, String construct) {
    return binding.casts.commonType(values, construct);
  }

  @Override
  public Expr converted(Expr value, DataType type) {
    return binding.casts.to(value, type);
  }

  @Override
  public List<Expr> comparable(List<Expr> values) {
    return values;
  }

  @Override
  public List<Expr> paired(Expr left, Expr right) {
    return List.of(left, right);
  }

  @Override
  public Query shown(Query query) {
    Query named = binding.catalogs.shown(query);
    return named.columns().stream().noneMatch(column -> Records.areIn(column.type()))
        ? named
        : Layers.converted(binding, named, (index, item) -> new RowValues(binding).shown(item));
  }

  @Override
  public String outputName(SqlNode item, Scope scope) {
    return OutputNames.of(item);
  }
}
