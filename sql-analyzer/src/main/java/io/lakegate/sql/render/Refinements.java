package io.lakegate.sql.render;

import static io.lakegate.sql.render.NumericText.attempt;
import static io.lakegate.sql.render.NumericText.call;
import static io.lakegate.sql.render.NumericText.choice;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.GeneralFunctions;
import io.lakegate.sql.render.NumericText.Effort;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Numerics;
import java.math.BigDecimal;
import java.util.Collections;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Swaps an expression, as it is written, for one that is exact where the engine's types are not.
 * That can call for changes in SQL that is already written, and so for writing the statement again.
 */
final class Refinements {
  /** The digits of a computed double that can be trusted, and those that it has. */
  private static final int SURE_DIGITS = 13;

  static final int DOUBLE_DIGITS = 15;

  final Companions companions;
  final InfiniteTimes infinities;
  private final boolean embedded;
  private final boolean trino;
  private final Map<Effort, NumericText> texts = new EnumMap<>(Effort.class);

  /** Those that stand, as they are, inside what replaces them. */
  private final Set<Expr> settled = Collections.newSetFromMap(new IdentityHashMap<>());

  private Map<Expr, Expr> narrowSums = Map.of();

  Refinements(Dialect dialect, @Nullable Query root) {
    embedded = dialect.id() == EngineDialect.DUCKDB;
    trino = dialect.id() == EngineDialect.TRINO;
    companions = new Companions(root);
    infinities = new InfiniteTimes(embedded, settled);
  }

  /** Grows with each change that calls for writing again. */
  int revision() {
    return companions.count() + (infinities.areLoose() ? 1 : 0);
  }

  /** From now on, the query's {@link NarrowSums} are written. False if it has none. */
  boolean narrowSums(Query query) {
    narrowSums = embedded ? NarrowSums.of(query) : Map.of();
    return !narrowSums.isEmpty();
  }

  NumericText texts(Effort effort) {
    return texts.computeIfAbsent(effort, unused -> new NumericText(companions, effort, embedded));
  }

  Expr refined(Expr expression) {
    if (expression instanceof Expr.ColumnRef
        || (!settled.isEmpty() && settled.contains(expression))) {
      return expression;
    } else if (expression instanceof Expr.Aggregate && narrowSums.containsKey(expression)) {
      return narrowSums.get(expression);
    } else if (expression instanceof Expr.Call call && call.is("_numeric_text")) {
      return text(call);
    } else if (expression instanceof Expr.Call call && call.is("_to_decimal")) {
      return rounded(call);
    } else if (expression instanceof Expr.Cast cast && cast.type().is(TypeKind.NUMERIC)) {
      return rescaled(cast);
    } else if (expression instanceof Expr.Cast cast
        && cast.type().is(TypeKind.REAL)
        && cast.operand().type().is(TypeKind.DOUBLE)) {
      return call("_narrowed(float8) float4", cast.type(), cast.operand());
    } else if (expression instanceof Expr.Literal literal
        && literal.value() instanceof BigDecimal number
        && Double.isInfinite(number.doubleValue())) {
      return new Expr.Literal(DataType.DOUBLE, number.doubleValue());
    } else if (expression instanceof Expr.Compare compare
        && compare.left().type().is(TypeKind.NUMERIC)) {
      return compared(compare);
    } else if (trino
        && expression instanceof Expr.Cast cast
        && cast.type().is(TypeKind.TIME)
        && cast.operand().type().is(TypeKind.TIMESTAMP)) {
      return call("_time_of(timestamp) time", cast.type(), cast.operand());
    } else if (expression instanceof Expr.Call call && runsInJava(call)) {
      return infinities.guarded(withTexts(call));
    }
    return infinities.guarded(expression);
  }

  private Expr settled(Expr copy) {
    settled.add(copy);
    return copy;
  }

  private Expr text(Expr.Call call) {
    Expr value = call.children().get(0);
    try {
      Expr text = value.isVolatile() ? null : texts(Effort.FULL).exact(value);
      return text == null ? call : text;
    } catch (NumericText.OutOfReach e) {
      throw Errors.unsupported(
              embedded
                  ? "the digits of this numeric are not known after DISTINCT, a set operation or this function"
                  : "it cannot give the exact answer for a cast from numeric to text")
          .withHint("Round the value, or cast it to a numeric with a scale.");
    }
  }

  private boolean runsInJava(Expr.Call call) {
    return embedded
        && call.routine().runsInJava()
        && call.routine().rendering(EngineDialect.DUCKDB).isEmpty()
        && !call.is("_exact_quotient");
  }

  /** Java takes a numeric's own digits as readily as the engine's. */
  private Expr withTexts(Expr.Call call) {
    if (call.children().stream().noneMatch(operand -> NumericText.covers(operand.type()))) {
      return call;
    }
    NumericText text = texts(call.is("to_char") ? Effort.SCALAR : Effort.FULL);
    List<Expr> operands =
        call.children().stream()
            .map(
                operand ->
                    operand.isVolatile()
                        ? operand
                        : attempt(() -> text.exact(operand)).orElse(operand))
            .toList();
    return new Expr.Call(call.routine(), operands, call.type());
  }

  static Expr below(Expr value, int digits) {
    Expr size = call("abs(float8) float8", DataType.DOUBLE, new Expr.Cast(value, DataType.DOUBLE));
    return new Expr.Compare(
        Operator.LT, size, new Expr.Literal(DataType.DOUBLE, Math.pow(10, digits)));
  }

  /** A double serves as long as it has more digits than the decimal takes. */
  private Expr rounded(Expr.Call call) {
    Expr value = call.children().get(0);
    DataType type = call.type();
    if (!Numerics.isFloating(value.type())
        || value.isVolatile()
        || (value instanceof Expr.Call inner && inner.is("_significant"))) {
      return call;
    }
    Expr plain = settled(new Expr.Call(call.routine(), call.children(), type));
    Expr exact = attempt(() -> texts(Effort.SCALAR).exact(value)).orElse(null);
    if (exact != null) {
      return choice(below(value, SURE_DIGITS - type.scale()), plain, atScale(exact, type));
    }
    // With many decimals a numeric has as few significant digits as a double, so only whole ones
    // count.
    int digits = type.scale() > 10 ? DOUBLE_DIGITS : DOUBLE_DIGITS - type.scale();
    Expr refusal =
        GeneralFunctions.failure(
            "0A000",
            "a numeric that was computed as a double lacks the digits for this rounding",
            type);
    return choice(new Expr.Not(below(value, digits)), refusal, plain);
  }

  private static Expr atScale(Expr text, DataType type) {
    return call("_rounded(numeric, int4) numeric", type, text, Expr.Literal.of(type.scale()));
  }

  /** PostgreSQL's quotient has 16 to 20 digits, and zeros after those. */
  private Expr rescaled(Expr.Cast cast) {
    Expr value = cast.operand();
    DataType type = cast.type();
    if (!NumericText.isRounded(value.type())
        || NumericText.keepsDigits(type)
        || value.isVolatile()) {
      return cast;
    }
    int digits = DOUBLE_DIGITS - type.scale();
    return type.scale() < 7
        ? cast
        : attempt(() -> texts(Effort.SCALAR).exact(value))
            .map(
                exact ->
                    choice(
                        below(value, digits),
                        settled(new Expr.Cast(value, type)),
                        atScale(exact, type)))
            .orElse(cast);
  }

  private Expr compared(Expr.Compare compare) {
    Expr left = compare.left();
    Expr right = compare.right();
    // A year of our era is compared as the engine counts it, so that the engine can skip files.
    if (left instanceof Expr.Cast cast
        && cast.operand() instanceof Expr.Call year
        && year.is("_civil_year")
        && right instanceof Expr.Literal bound
        && bound.value() instanceof BigDecimal number
        && number.signum() > 0) {
      return new Expr.Compare(
          compare.operator(), new Expr.Cast(year.children().get(0), cast.type()), right);
    }
    boolean sign =
        right instanceof Expr.Literal bound
            && bound.value() instanceof BigDecimal number
            && number.signum() == 0;
    if (!Numerics.isFloating(left.type()) || sign || compare.isVolatile()) {
      return compare;
    }
    // Only where two doubles are too close to tell do the digits decide.
    if (!embedded && (compare.operator() == Operator.EQ || compare.operator() == Operator.NE)) {
      return choice(
          call("_are_close(floating, floating) bool", DataType.BOOLEAN, left, right),
          GeneralFunctions.failure(
              "0A000",
              "this engine cannot tell whether these numerics are equal",
              DataType.BOOLEAN),
          settled(new Expr.Compare(compare.operator(), left, right)));
    }
    NumericText text = texts(Effort.SCALAR);
    return attempt(
            () ->
                call(
                    "_order(numeric, numeric) int4",
                    DataType.INTEGER,
                    text.text(left),
                    text.text(right)))
        .filter(unused -> embedded)
        .map(
            order ->
                choice(
                    call("_are_close(floating, floating) bool", DataType.BOOLEAN, left, right),
                    new Expr.Compare(compare.operator(), order, Expr.Literal.of(0)),
                    settled(new Expr.Compare(compare.operator(), left, right))))
        .orElse(compare);
  }
}
