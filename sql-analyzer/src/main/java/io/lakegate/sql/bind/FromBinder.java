package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.table.TableVersion;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.From;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Records;
import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.JoinConditionType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Binds a {@code FROM} clause. */
final class FromBinder {
  /**
   * The column of the functions that give a JSON array's elements. Their alias stands for it too.
   */
  static final String JSON_ELEMENT = "value";

  private final Binding binding;
  private final Scope outer;

  FromBinder(Binding binding, Scope outer) {
    this.binding = binding;
    this.outer = outer;
  }

  /** A source or a join, and the names that it offers. */
  record Bound(From from, List<Scope.Relation> relations, List<Scope.Named> columns) {
    Scope in(Scope parent) {
      return parent.with(relations, columns);
    }

    static Bound of(From from, String name, @Nullable TableName table, List<Scope.Named> columns) {
      return new Bound(from, List.of(new Scope.Relation(name, table, columns)), columns);
    }
  }

  /** The lateral scope also has the sources to the left of this one. */
  Bound bind(SqlNode node, Scope lateral) {
    return binding.at(
        node,
        () -> {
          binding.rules.admit(node);
          Syntax syntax = SyntaxNode.of(node);
          if (node instanceof SqlJoin join) {
            Bound left = bind(join.getLeft(), lateral);
            return joined(join(join, left, bind(join.getRight(), left.in(lateral))));
          } else if (syntax instanceof Syntax.Alias alias) {
            return aliased(alias, bind(alias.operand(), lateral));
          } else if (syntax instanceof Syntax.Derived derived) {
            return derived(
                binding.queries.bind(derived.query(), derived.lateral() ? lateral : outer),
                derived.lateral());
          } else if (syntax instanceof Syntax.TableFunction function) {
            return function(function, lateral);
          } else if (syntax instanceof Syntax.DefinedColumns function) {
            return new JsonRecords(binding, lateral).bind(function);
          } else if (syntax instanceof Syntax.Upload upload) {
            TableSchema fields = new TableSchema(upload.fields());
            return scan(
                new TableNames.Found(TableRef.UPLOAD, fields, binding.conventions), upload.name());
          } else if (syntax instanceof Syntax.Sample sample) {
            return new Samples(binding, outer).of(sample, bind(sample.table(), lateral));
          }
          return table(
              syntax instanceof Syntax.Table table
                  ? table
                  : new Syntax.Table((SqlIdentifier) node, null, false));
        });
  }

  /** The sources of a statement that changes rows. */
  Bound ofChange(SqlNode node) {
    Bound bound = bind(node, outer);
    binding.marks.forbid(bound.from());
    return bound;
  }

  private Bound joined(Bound both) {
    From.Join join = new LateralJoins(binding).checked((From.Join) both.from());
    join.optionalSides().forEach(binding.marks::mayLack);
    return new Bound(join, both.relations(), both.columns());
  }

  Bound derived(Query query, boolean lateral) {
    From.Derived source = new From.Derived(binding.newId(), query, lateral);
    binding.noteRows(source.id(), query);
    return Bound.of(source, "", null, positional(source.id(), query.columns()));
  }

  static List<Scope.Named> positional(int source, List<Column> columns) {
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                new Scope.Named(
                    columns.get(i).name(),
                    new Expr.ColumnRef(source, i + 1, columns.get(i).type())))
        .toList();
  }

  private Bound table(Syntax.Table table) {
    List<String> name = table.name().names;
    String last = name.get(name.size() - 1);
    Optional<Scope.CommonTable> common =
        name.size() == 1 && table.version() == null ? outer.commonTable(last) : Optional.empty();
    if (common.isEmpty()) {
      return binding.views.source(binding, table.name(), version(table), this);
    }
    common.get().onUse().run();
    From.CteRef source = new From.CteRef(binding.newId(), common.get().id());
    binding.rowsOf(source.cte()).ifPresent(query -> binding.noteRows(source.id(), query));
    return Bound.of(source, last, null, positional(source.id(), common.get().columns()));
  }

  Bound scan(TableNames.Found table, String name) {
    From.Table source = binding.newScan(table.ref(), table.schema());
    return Bound.of(
        source,
        name,
        table.ref().name(),
        table.schema().columns().stream()
            .map(
                column ->
                    new Scope.Named(
                        column.name(), new Expr.ColumnRef(source.id(), column.id(), column.type())))
            .toList());
  }

  /** While a parameter's value is unknown, the current version describes the table. */
  private TableVersion version(Syntax.Table table) {
    if (table.version() == null) {
      return TableVersion.CURRENT;
    }
    ExpressionBinder expressions = new ExpressionBinder(binding, Clause.of("AS OF", Scope.EMPTY));
    Expr version =
        table.byTime()
            ? expressions.as(table.version(), DataType.TIMESTAMPTZ, "FOR TIMESTAMP AS OF")
            : expressions.typed(table.version());
    Object value = version instanceof Expr.Literal literal ? literal.value() : null;
    if (value instanceof Instant time && table.byTime()) {
      return new TableVersion.AsOf(time);
    } else if (value instanceof Long id) {
      return new TableVersion.Snapshot(id);
    } else if (value instanceof String ref) {
      return ref.matches("\\d{10,19}") && new BigInteger(ref).bitLength() < Long.SIZE
          ? new TableVersion.Snapshot(Long.parseLong(ref))
          : new TableVersion.Ref(ref);
    } else if (version.anyMatch(Expr.Parameter.class::isInstance)) {
      return TableVersion.CURRENT;
    }
    throw Errors.invalidArgument(
        "AS OF needs a constant: a snapshot id, the name of a branch or tag, or a time");
  }

  private Bound function(Syntax.TableFunction function, Scope lateral) {
    Syntax.Call call = (Syntax.Call) requireNonNull(SyntaxNode.of(function.call()));
    if (call.simpleName().equals("pg_get_keywords")) {
      // A function of several columns and no arguments is kept as a system catalog.
      List<String> name = List.of(Introspection.PG_CATALOG, call.simpleName());
      return scan(
          new TableNames(binding.context, binding.conventions).existing(name, TableVersion.CURRENT),
          name.get(1));
    }
    ExpressionBinder expressions =
        new ExpressionBinder(
            binding,
            new Clause("functions in FROM", lateral, Set.of(Clause.Allowed.SETS), null, null));
    if (call.simpleName().equals("pg_options_to_table")) {
      List<Expr> options = expressions.bindAll(call.arguments());
      From.Unnest pairs =
          new From.Unnest(
              binding.newId(),
              List.of(
                  binding.calls.call("_option_names", options),
                  binding.calls.call("_option_values", options)),
              false);
      List<Column> columns =
          List.of(
              new Column("option_name", DataType.TEXT), new Column("option_value", DataType.TEXT));
      return Bound.of(pairs, call.simpleName(), null, positional(pairs.id(), columns));
    }
    Optional<List<Scope.Named>> own = binding.rules.unnested(expressions, call);
    if (own.isPresent()) {
      return nameless(own.get(), function.ordinality());
    }
    boolean members = call.simpleName().matches("jsonb?_each(_text)?");
    List<Expr> arrays;
    if (call.simpleName().equals("unnest") && call.arguments().size() > 1) {
      arrays =
          call.arguments().stream()
              .map(argument -> binding.calls.call("unnest", expressions.bind(argument)))
              .toList();
    } else if (members) {
      List<Expr> object = expressions.bindAll(call.arguments());
      String type = call.simpleName().substring(0, call.simpleName().indexOf('_'));
      arrays =
          List.of(
              binding.calls.call(type + "_object_keys", object),
              binding.calls.call("_" + call.simpleName(), object));
    } else {
      Expr value = expressions.typed(function.call());
      arrays =
          List.of(
              value instanceof Expr.Unnest rows
                  ? rows.array()
                  : binding.calls.call("_array", value));
    }
    if (arrays.stream().anyMatch(Expr::returnsSet)) {
      throw Errors.unsupported("set-returning functions must appear at top level of FROM");
    }
    From.Unnest source = new From.Unnest(binding.newId(), arrays, function.ordinality());
    if (arrays.size() == 1 && Records.is(arrays.get(0).type().element())) {
      return spread(source, call.simpleName());
    }
    List<Column> columns = new ArrayList<>();
    arrays.forEach(
        array ->
            columns.add(
                new Column(
                    members && columns.isEmpty()
                        ? "key"
                        : members || call.simpleName().contains("_array_elements")
                            ? JSON_ELEMENT
                            : call.simpleName(),
                    array.type().element())));
    if (function.ordinality()) {
      columns.add(new Column("ordinality", DataType.BIGINT));
    }
    return Bound.of(source, call.simpleName(), null, positional(source.id(), columns));
  }

  private Bound nameless(List<Scope.Named> arrays, boolean ordinality) {
    From.Unnest source =
        new From.Unnest(
            binding.newId(), arrays.stream().map(Scope.Named::value).toList(), ordinality);
    List<Column> columns = new ArrayList<>();
    arrays.forEach(array -> columns.add(new Column(array.name(), array.value().type().element())));
    if (ordinality) {
      columns.add(new Column("", DataType.BIGINT));
    }
    return Bound.of(source, "", null, positional(source.id(), columns));
  }

  /** A function that gives rows has a column for each of their fields. */
  private Bound spread(From.Unnest rows, String name) {
    Expr row = rows.columnRefs().get(0);
    List<Expr> values = new ArrayList<>(new RowValues(binding).spread(row));
    List<Column> columns = new ArrayList<>(row.type().fields());
    if (rows.ordinality()) {
      values.add(rows.columnRefs().get(1));
      columns.add(new Column("ordinality", DataType.BIGINT));
    }
    From.Derived source = new From.Derived(binding.newId(), Layers.over(rows, values), true);
    return Bound.of(source, name, null, positional(source.id(), columns));
  }

  /** The alias of a function that gives one column names that column too. */
  private Bound aliased(Syntax.Alias alias, Bound bound) {
    List<String> names = bound.columns().stream().map(Scope.Named::name).toList();
    boolean single =
        !binding.follows(Convention.NAMELESS_COLUMNS)
            && SyntaxNode.of(alias.operand()) instanceof Syntax.TableFunction
            && bound.from() instanceof From.Unnest rows
            && rows.arrays().size() == 1
            && !names.get(0).equals(JSON_ELEMENT);
    List<String> renamed =
        renamed(
            binding,
            alias.name(),
            names,
            single && alias.columns().isEmpty() ? List.of(alias.name()) : alias.columns());
    return Bound.of(
        bound.from(),
        alias.name(),
        null,
        IntStream.range(0, names.size())
            .mapToObj(i -> new Scope.Named(renamed.get(i), bound.columns().get(i).value()))
            .toList());
  }

  static List<String> renamed(
      Binding binding, String table, List<String> names, List<String> aliases) {
    boolean partial = !aliases.isEmpty() && aliases.size() < names.size();
    if (aliases.size() > names.size()
        || (partial && binding.follows(Convention.NAMELESS_COLUMNS))) {
      throw new GatewayException(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          "table \""
              + table
              + "\" has "
              + names.size()
              + " columns available but "
              + aliases.size()
              + " columns specified");
    }
    return Stream.concat(aliases.stream(), names.stream().skip(aliases.size())).toList();
  }

  /** Every row of one with every row of the other. */
  static Bound crossed(Bound left, Bound right) {
    for (Scope.Relation relation : right.relations()) {
      if (!relation.name().isEmpty()
          && left.relations().stream()
              .anyMatch(
                  other ->
                      other.name().equals(relation.name())
                          && (other.table() == null
                              || relation.table() == null
                              || other.table().equals(relation.table())))) {
        throw new GatewayException(
            ErrorCode.DUPLICATE_ALIAS,
            "table name \"" + relation.name() + "\" specified more than once");
      }
    }
    return new Bound(
        new From.Join(From.Kind.INNER, left.from(), right.from(), Expr.Literal.TRUE),
        Stream.concat(left.relations().stream(), right.relations().stream()).toList(),
        Stream.concat(left.columns().stream(), right.columns().stream()).toList());
  }

  private Bound join(SqlJoin join, Bound left, Bound right) {
    From.Kind kind =
        switch (join.getJoinType()) {
          case LEFT -> From.Kind.LEFT;
          case RIGHT -> From.Kind.RIGHT;
          case FULL -> From.Kind.FULL;
          default -> From.Kind.INNER;
        };
    Bound both = crossed(left, right);
    if (!join.isNatural() && join.getConditionType() != JoinConditionType.USING) {
      Expr condition =
          new ExpressionBinder(binding, Clause.of("JOIN conditions", both.in(outer)))
              .condition(join.getCondition(), "JOIN/ON");
      return new Bound(
          new From.Join(kind, left.from(), right.from(), condition),
          both.relations(),
          both.columns());
    }
    List<String> shared =
        join.getCondition() instanceof SqlNodeList names
            ? SqlIdentifier.simpleNames(names)
            : left.columns().stream()
                .map(Scope.Named::name)
                .filter(
                    name ->
                        Scope.find(
                                right.columns(), name, binding.follows(Convention.CASELESS_COLUMNS))
                            .isPresent())
                .toList();
    List<Expr> conditions = new ArrayList<>();
    List<Scope.Named> columns = new ArrayList<>();
    List<String> leftNames = left.columns().stream().map(Scope.Named::name).toList();
    for (String name : shared) {
      List<Expr> pair = List.of(usingColumn(left, name, "left"), usingColumn(right, name, "right"));
      DataType type = binding.rules.commonType(pair, "JOIN/USING");
      conditions.add(binding.comparisons.compare(ScanFilter.Operator.EQ, pair.get(0), pair.get(1)));
      columns.add(
          new Scope.Named(
              binding.follows(Convention.MERGED_JOIN_COLUMNS)
                  ? name
                  : binding.spelling(name, leftNames),
              kind == From.Kind.FULL
                  ? binding.casts.to(
                      binding.calls.call(
                          "coalesce",
                          pair.stream().map(side -> binding.rules.converted(side, type)).toList()),
                      type)
                  : binding.rules.converted(pair.get(kind == From.Kind.RIGHT ? 1 : 0), type)));
    }
    both.columns().stream()
        .filter(column -> !shared.contains(binding.spelling(column.name(), shared)))
        .forEach(columns::add);
    return new Bound(
        new From.Join(kind, left.from(), right.from(), Conditions.and(conditions)),
        binding.follows(Convention.MERGED_JOIN_COLUMNS)
            ? both.relations().stream()
                .map(
                    each ->
                        new Scope.Relation(
                            each.name(),
                            each.table(),
                            each.columns().stream()
                                .filter(
                                    column ->
                                        !shared.contains(binding.spelling(column.name(), shared)))
                                .toList()))
                .toList()
            : both.relations(),
        columns);
  }

  private Expr usingColumn(Bound side, String name, String which) {
    return NestedValues.servable(
        Scope.find(side.columns(), name, binding.follows(Convention.CASELESS_COLUMNS))
            .orElseThrow(
                () ->
                    new GatewayException(
                        ErrorCode.UNDEFINED_COLUMN,
                        "column \""
                            + name
                            + "\" specified in USING clause does not exist in "
                            + which
                            + " table")),
        name);
  }
}
