package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.CallBinder;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.bind.Overloads;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Modifiers;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.Zones;
import io.lakegate.sql.value.Errors;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** Binds calls of Trino's functions: finds the overload, and converts the arguments for it. */
public record TrinoCalls(Binding binding) {
  /** How often a lambda is bound anew because its result has widened its parameters. */
  private static final int MAX_ROUNDS = 4;

  /** Functions that Trino has. Any other name that is not in the table is a mistake there too. */
  private static final Pattern UNSUPPORTED =
      Pattern.compile(
          """
          st_\\w+|bing_tile\\w*|\\w*geo(metry|graphy)\\w*|line_\\w+_points?|convex_hull_agg|great_circle_distance|\\w+_encoded_polyline
          |\\w*digest\\w*|values?_at_quantiles?|quantile_at_value|hash_counts|jaccard_index|intersection_cardinality|merge
          |\\w*approx_\\w+|numeric_histogram|checksum|reduce_agg|\\w+_[cp]df|wilson_interval_\\w+|spatial_partition\\w+
          |bar|color|render|rgb|features|classify|regress|learn_\\w+|evaluate_classifier_predictions|word_stem
          |murmur3|spooky_hash_v2_\\d+|combinations|\\w+_nanos|parse_(presto_)?data_size
          |current_(time|path|groups)|fail|cosine_(distance|similarity)|dot_product|euclidean_distance""",
          Pattern.COMMENTS);

  public Expr bind(ExpressionBinder expressions, Syntax.Call call) {
    String name = String.join(".", call.name());
    if (name.startsWith("_") || call.name().size() > 1) {
      throw missing(name);
    }
    List<Entry> entries = TrinoFunctions.ALL.named(name);
    if (name.equals("grouping")
        || (!entries.isEmpty() && entries.get(0).routine().kind() != Routine.Kind.SCALAR)) {
      return aggregate(expressions, call, entries);
    } else if (entries.isEmpty() && !SpecialForms.NAMES.contains(name)) {
      throw missing(name);
    } else if (call.star()
        || call.distinct()
        || !call.order().isEmpty()
        || call.filter() != null
        || call.over() != null) {
      throw TrinoError.FUNCTION_NOT_AGGREGATE.error(
          name + " is not an aggregate or a window function");
    } else if (SpecialForms.NAMES.contains(name)) {
      return new SpecialForms(binding, expressions).bind(name, call.arguments());
    }
    return call.arguments().stream().anyMatch(node -> lambda(node) != null)
        ? withLambdas(expressions, name, call.arguments())
        : call(name, expressions.bindAll(call.arguments()), Modifiers.NONE);
  }

  private static Expr aggregate(
      ExpressionBinder expressions, Syntax.Call call, List<Entry> entries) {
    Syntax.Call plain =
        new Syntax.Call(
            call.name(),
            call.arguments(),
            call.star() || call.arguments().isEmpty(),
            call.distinct(),
            call.order(),
            false,
            call.filter(),
            call.over());
    Routine.Kind kind =
        entries.isEmpty() ? Routine.Kind.AGGREGATE : entries.get(0).routine().kind();
    if (kind == Routine.Kind.WINDOW && call.over() == null) {
      throw TrinoError.MISSING_OVER.error(call.simpleName() + " needs an OVER clause");
    }
    return new CallBinder(expressions).aggregate(plain, kind);
  }

  public Expr call(String name, Expr... arguments) {
    return call(name, List.of(arguments), Modifiers.NONE);
  }

  public Expr call(String name, List<Expr> arguments, Modifiers modifiers) {
    if (name.equals("grouping")) {
      return binding.calls.apply(
          new Overloads.Choice(FunctionTable.POSTGRES.named(name).get(0), DataType.UNKNOWN),
          arguments,
          modifiers);
    } else if (name.equals("cast to json")) {
      return JsonCasts.cast(binding, arguments.get(0), DataType.JSON);
    } else if (name.equals("cast from json")) {
      return JsonCasts.cast(binding, arguments.get(0), arguments.get(1).type());
    } else if (name.equals("subscript") && arguments.get(0).type().is(TypeKind.STRUCT)) {
      return field(arguments.get(0), arguments.get(1));
    }
    List<DataType> types = arguments.stream().map(Expr::type).toList();
    Map<Entry, List<DataType>> fitting = new LinkedHashMap<>();
    for (Entry entry : TrinoFunctions.ALL.named(name)) {
      if (entry.signature().parameters().stream().noneMatch(TypePattern::isLambda)) {
        entry.signature().wanted(types, session()).ifPresent(wanted -> fitting.put(entry, wanted));
      }
    }
    Entry best = narrowest(name, types, fitting);
    return best.apply(binding, coerced(arguments, requireNonNull(fitting.get(best))), modifiers);
  }

  /** Where no overload is narrower than all others, the first that was listed. */
  private static Entry narrowest(
      String name, List<DataType> types, Map<Entry, List<DataType>> fitting) {
    if (fitting.isEmpty()) {
      throw TrinoFunctions.ALL.named(name).isEmpty() ? missing(name) : mismatch(name, types);
    }
    return fitting.entrySet().stream()
        .filter(
            each ->
                fitting.values().stream()
                    .allMatch(other -> Signature.allows(each.getValue(), other)))
        .findFirst()
        .orElse(fitting.entrySet().iterator().next())
        .getKey();
  }

  private List<Expr> coerced(List<Expr> arguments, List<DataType> wanted) {
    TrinoCasts casts = new TrinoCasts(binding);
    return IntStream.range(0, arguments.size())
        .mapToObj(
            i ->
                arguments.get(i) instanceof Expr.Lambda lambda
                    ? new Expr.Lambda(
                        lambda.parameters(), casts.coerced(lambda.body(), wanted.get(i)))
                    : casts.coerced(arguments.get(i), wanted.get(i)))
        .toList();
  }

  private Expr field(Expr row, Expr index) {
    long number =
        Call.integer(index)
            .orElseThrow(
                () ->
                    TrinoError.EXPRESSION_NOT_CONSTANT.error(
                        "a row's subscript must be a constant"));
    if (number < 1 || number > row.type().fields().size()) {
      throw Errors.invalidArgument("the row has no field number " + number);
    }
    return binding.calls.call("_field", row, Expr.Literal.of(number));
  }

  private static Syntax.@Nullable Lambda lambda(SqlNode node) {
    return SyntaxNode.of(node) instanceof Syntax.Lambda lambda ? lambda : null;
  }

  private Expr withLambdas(ExpressionBinder expressions, String name, List<SqlNode> nodes) {
    List<Expr> arguments = new ArrayList<>();
    for (SqlNode node : nodes) {
      arguments.add(
          lambda(node) == null
              ? expressions.bind(node)
              : new Expr.Literal(TrinoTypes.UNKNOWN, null));
    }
    Supplier<List<DataType>> types = () -> arguments.stream().map(Expr::type).toList();
    Entry entry =
        TrinoFunctions.ALL.named(name).stream()
            .filter(each -> hasShape(each.signature(), nodes))
            .findFirst()
            .orElseThrow(() -> misshapen(name, types.get()));
    Signature signature = entry.signature();
    for (int round = 0; round <= MAX_ROUNDS; round++) {
      boolean changed = false;
      for (int i = 0; i < nodes.size(); i++) {
        Syntax.Lambda lambda = lambda(nodes.get(i));
        if (lambda != null) {
          Map<String, DataType> variables =
              signature
                  .variables(types.get(), session())
                  .orElseThrow(() -> mismatch(name, types.get()));
          List<DataType> parameters =
              signature.parameter(i).parts().subList(0, lambda.names().size()).stream()
                  .map(part -> part.type(List.of(), variables, session()))
                  .toList();
          if (!(arguments.get(i) instanceof Expr.Lambda bound
              && bound.parameters().stream().map(Expr::type).toList().equals(parameters))) {
            arguments.set(i, scalarOnly(expressions.lambda(lambda, parameters)));
            changed = true;
          }
        }
      }
      if (!changed) {
        List<DataType> wanted =
            signature.wanted(types.get(), session()).orElseThrow(() -> mismatch(name, types.get()));
        return entry.apply(binding, coerced(arguments, wanted), Modifiers.NONE);
      }
    }
    throw Errors.unsupported("the type of the state of " + name + " grows with each step")
        .withHint("Cast the lambda's result to the type of the initial state.");
  }

  private static GatewayException misshapen(String name, List<DataType> types) {
    return TrinoFunctions.ALL.named(name).stream()
            .map(Entry::signature)
            .anyMatch(
                each ->
                    each.takes(types.size())
                        && each.parameters().stream().anyMatch(TypePattern::isLambda))
        ? TrinoError.INVALID_PARAMETER_USAGE.error(
            "the lambda does not have the parameters that " + name + " gives it")
        : mismatch(name, types);
  }

  private static boolean hasShape(Signature signature, List<SqlNode> nodes) {
    return signature.takes(nodes.size())
        && IntStream.range(0, nodes.size())
            .allMatch(
                i -> {
                  Syntax.Lambda lambda = lambda(nodes.get(i));
                  TypePattern parameter = signature.parameter(i);
                  return lambda == null
                      ? !parameter.isLambda()
                      : parameter.isLambda()
                          && parameter.parts().size() == lambda.names().size() + 1;
                });
  }

  private static Expr scalarOnly(Expr.Lambda lambda) {
    if (lambda.anyMatch(Expr.Subquery.class::isInstance)) {
      throw Errors.unsupported("a lambda cannot contain a subquery");
    }
    return lambda;
  }

  private ZoneId session() {
    return new Zones(binding).session();
  }

  private static GatewayException missing(String name) {
    return UNSUPPORTED.matcher(name).matches() || name.contains(".")
        ? Errors.unsupported("the function " + name + " is not supported")
        : TrinoError.FUNCTION_NOT_FOUND.error("Function '" + name + "' not registered");
  }

  /** Of the types here, only {@code char} lacks some of its overloads. */
  private static GatewayException mismatch(String name, List<DataType> types) {
    String listed = types.stream().map(TrinoTypes::name).collect(joining(", ", "(", ")"));
    if (name.matches("subscript|json_(exists|value|query)")) {
      return TrinoError.TYPE_MISMATCH.error(name + " cannot be applied to " + listed);
    }
    return types.stream().anyMatch(type -> type.is(TypeKind.CHAR))
        ? Errors.unsupported(name + listed + " is not supported").withHint("Cast it to varchar.")
        : TrinoError.FUNCTION_NOT_FOUND.error(
            "Unexpected parameters " + listed + " for function " + name);
  }
}
