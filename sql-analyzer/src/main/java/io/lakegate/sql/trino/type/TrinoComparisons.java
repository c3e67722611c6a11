package io.lakegate.sql.trino.type;

import static io.lakegate.sql.trino.type.Operations.labelled;

import com.google.common.math.LongMath;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.Conditions;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Operators;
import io.lakegate.sql.value.Errors;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares values as Trino does, in which NaN is neither equal to, less nor greater than anything.
 */
public record TrinoComparisons(Binding binding) {
  /**
   * A longer char is compared without its padding, which matters only beside control characters.
   */
  private static final int MAX_PADDED = 1000;

  /** Whether Trino can sort values of the type. */
  public static boolean isOrderable(DataType type) {
    return !type.kind().isJson()
        && !type.is(TypeKind.MAP)
        && type.fields().stream().allMatch(field -> isOrderable(field.type()));
  }

  private DataType common(List<Expr> values, String symbol) {
    return new TrinoCasts(binding)
        .common(values.stream().map(Expr::type).toList())
        .orElseThrow(
            () ->
                TrinoArithmetic.mismatch(
                    symbol, values.get(0).type(), values.get(values.size() - 1).type()));
  }

  /**
   * The values in carriers that PostgreSQL's rules compare as Trino does, but for NaN and nested
   * nulls.
   */
  public List<Expr> comparable(List<Expr> values) {
    DataType type = common(values, "=");
    return values.stream().map(value -> comparable(value, type)).toList();
  }

  /** Where a type only widens, the value stays as it is, so that a filter on it can skip data. */
  private Expr comparable(Expr value, DataType common) {
    TrinoCasts casts = new TrinoCasts(binding);
    boolean widens =
        common.kind().isInteger() || common.is(TypeKind.NUMERIC) || common.is(TypeKind.TIMESTAMP);
    if (widens && !TrinoTypes.isUnknown(value.type())) {
      return Operations.carried(value);
    } else if (common.is(TypeKind.CHAR) && common.precision() > MAX_PADDED) {
      return new Operations(binding).sql("rtrim($1)", casts.coerced(value, DataType.TEXT));
    } else if (common.kind().isString() && !common.is(TypeKind.CHAR)) {
      return casts.coerced(
          value,
          value.type().is(TypeKind.VARCHAR) && value.type().precision() > 0
              ? value.type()
              : DataType.TEXT);
    }
    Expr coerced = casts.coerced(value, common);
    return switch (common.kind()) {
      case CHAR, JSON -> labelled(coerced, DataType.TEXT);
      case INTERVAL -> new TimeArithmetic(binding).amount(coerced);
      default -> Operations.carried(coerced);
    };
  }

  public Expr compare(Operator operator, Expr left, Expr right) {
    String symbol = Operators.symbol(operator);
    DataType type = common(List.of(left, right), symbol);
    boolean ordered = operator != Operator.EQ && operator != Operator.NE;
    if (ordered && !isOrderable(type)) {
      throw TrinoArithmetic.mismatch(symbol, left.type(), right.type());
    } else if (operator == Operator.NE && (type.kind().isFloat() || !type.fields().isEmpty())) {
      return Conditions.not(compare(Operator.EQ, left, right));
    }
    if (ordered && (roundsToMidnight(left, right) || roundsToMidnight(right, left))) {
      throw Errors.unsupported(
              "comparing a time with a finer constant that rounds up to midnight is not supported")
          .withHint("Give the constant no more digits than the time has.");
    }
    Operations operations = new Operations(binding);
    List<Expr> first = Operations.writtenFields(left);
    List<Expr> second = Operations.writtenFields(right);
    if (!ordered && !first.isEmpty() && !second.isEmpty()) {
      return Conditions.and(
          IntStream.range(0, first.size())
              .mapToObj(i -> compare(operator, first.get(i), second.get(i)))
              .toList());
    }
    List<Expr> sides = List.of(comparable(left, type), comparable(right, type));
    if (!type.fields().isEmpty()) {
      return operations.of("nested " + symbol, DataType.BOOLEAN, sides);
    } else if (!type.kind().isFloat()) {
      return operations.sql("$1 " + symbol + " $2", sides.get(0), sides.get(1));
    }
    return sides.stream().anyMatch(Expr::isVolatile)
        ? binding.calls.sharing(sides, shared -> floats(operator, shared.get(0), shared.get(1)))
        : floats(operator, sides.get(0), sides.get(1));
  }

  /** Trino rounds the constant to the other side's digits, and then takes it for the least time. */
  private static boolean roundsToMidnight(Expr constant, Expr other) {
    if (constant instanceof Expr.Literal literal
        && literal.value() instanceof LocalTime time
        && other.type().is(TypeKind.TIME)
        && !(other instanceof Expr.Literal)) {
      long half = LongMath.pow(10, 9 - TrinoTypes.digits(other.type())) / 2;
      // Trino looks through casts to more digits, which leave only the earlier rounding here.
      return time.plusNanos(half).isBefore(time)
          || other.anyMatch(
              part ->
                  part instanceof Expr.Call call
                      && call.routine()
                          .signature()
                          .equals(Primitives.signature("round to multiple"))
                      && call.children().get(1) instanceof Expr.Literal unit
                      && unit.value() instanceof Long micros
                      && time.plusNanos(micros * 500).isBefore(time));
    }
    return false;
  }

  /** To the engines NaN is the greatest value, so only the greater side can be one by mistake. */
  private Expr floats(Operator operator, Expr left, Expr right) {
    if (operator == Operator.LT || operator == Operator.LE) {
      return floats(Operators.mirrored(operator), right, left);
    }
    Operations operations = new Operations(binding);
    Expr plain = binding.postgresComparisons.compare(operator, left, right);
    return isNumber(left) || (operator == Operator.EQ && isNumber(right))
        ? plain
        : Conditions.and(
            plain,
            Conditions.or(operations.sql("$1 <= 'Infinity'", left), Conditions.isNull(right)));
  }

  /** Whether a float is sure not to be NaN. */
  private static boolean isNumber(Expr value) {
    return value instanceof Expr.Literal literal
        ? !(literal.value() instanceof Number number && Double.isNaN(number.doubleValue()))
        : value instanceof Expr.Cast cast && cast.operand().type().kind().isInteger();
  }

  /** A value that equals nothing where it is NaN, for a join on equal columns. */
  public Expr joinKey(Expr value) {
    if (!value.type().fields().isEmpty()) {
      throw Errors.unsupported("USING on arrays, maps or rows is not supported");
    }
    return value.type().kind().isFloat() && !isNumber(value) && !value.isVolatile()
        ? new Operations(binding).sql("nullif($1, 'NaN')", value)
        : value;
  }

  public Expr in(Expr operand, List<Expr> values) {
    List<Expr> all = Stream.concat(Stream.of(operand), values.stream()).toList();
    DataType type = common(all, "IN");
    if (!type.fields().isEmpty()) {
      TrinoCasts casts = new TrinoCasts(binding);
      return once(all.stream().map(value -> casts.coerced(value, type)).toList(), this::nestedIn);
    }
    List<Expr> sides = comparable(all);
    if (type.kind().isFloat() && !isNumber(sides.get(0)) && sides.lastIndexOf(sides.get(0)) > 0) {
      throw Errors.unsupported("IN with the value itself in its list is not supported");
    }
    if (type.kind().isFloat() && !sides.stream().skip(1).allMatch(TrinoComparisons::isNumber)) {
      return once(
          sides,
          each ->
              Conditions.or(
                  each.stream()
                      .skip(1)
                      .map(value -> compare(Operator.EQ, each.get(0), value))
                      .toList()));
    }
    return binding.postgresComparisons.in(sides.get(0), sides.subList(1, sides.size()));
  }

  /**
   * Trino finds constants that have no null by their hash, so they match or plainly do not. If the
   * list has only such, any null in the operand makes the answer null.
   */
  private Expr nestedIn(List<Expr> all) {
    Expr operand = all.get(0);
    List<Expr> values = all.subList(1, all.size());
    boolean hashed = !isConstant(operand, true) && values.stream().distinct().count() > 1;
    List<Expr> terms = new ArrayList<>();
    for (Expr value : values) {
      Expr equal = compare(Operator.EQ, operand, value);
      terms.add(
          hashed && isConstant(value, false)
              ? Operations.unlessNull(operand, new Operations(binding).sql("$1 is true", equal))
              : equal);
    }
    if (hashed && values.stream().allMatch(value -> isConstant(value, false))) {
      Expr known =
          Operations.writtenFields(operand).isEmpty()
              ? new Operations(binding).of("equals itself", DataType.BOOLEAN, operand)
              : compare(Operator.EQ, operand, operand);
      terms.add(Operations.unlessNull(known, Expr.Literal.FALSE));
    }
    return Conditions.or(terms);
  }

  private static boolean isConstant(Expr value, boolean nullsToo) {
    List<Expr> fields = Operations.writtenFields(value);
    return value instanceof Expr.Literal literal
        ? nullsToo || !hasNull(literal.value())
        : !fields.isEmpty() && fields.stream().allMatch(field -> isConstant(field, nullsToo));
  }

  private static boolean hasNull(@Nullable Object value) {
    return value == null
        || (value instanceof List<?> list && list.stream().anyMatch(TrinoComparisons::hasNull));
  }

  public Expr between(Expr value, Expr low, Expr high) {
    DataType type = common(List.of(value, low, high), "BETWEEN");
    List<Expr> all =
        Stream.of(value, low, high)
            .map(each -> type.kind().isFloat() ? comparable(each, type) : each)
            .toList();
    return once(
        all,
        each ->
            Conditions.and(
                compare(Operator.GE, each.get(0), each.get(1)),
                compare(Operator.LE, each.get(0), each.get(2))));
  }

  /**
   * Builds a test that uses the first value many times, which must be computed once if it is
   * volatile.
   */
  public Expr once(List<Expr> values, Function<List<Expr>, Expr> test) {
    return values.get(0).isVolatile() ? binding.calls.sharing(values, test) : test.apply(values);
  }

  /** {@code IS NOT DISTINCT FROM}. */
  public Expr same(Expr left, Expr right) {
    List<Expr> sides = comparable(List.of(left, right));
    if (hasMap(sides.get(0).type())) {
      throw Errors.unsupported("IS DISTINCT FROM on maps is not supported");
    }
    return new Operations(binding).sql("$1 is not distinct from $2", sides.get(0), sides.get(1));
  }

  /** Engines tell two maps apart by the order of their entries, which Trino does not. */
  public static boolean hasMap(DataType type) {
    return type.is(TypeKind.MAP) || type.fields().stream().anyMatch(field -> hasMap(field.type()));
  }

  /** There is no escape character unless one is given. A char is matched with its padding. */
  public Expr like(List<Expr> operands) {
    List<Expr> texts = new ArrayList<>();
    for (Expr operand : operands) {
      if (!operand.type().kind().isString() && !TrinoTypes.isUnknown(operand.type())) {
        throw TrinoError.TYPE_MISMATCH.error(
            "LIKE needs a varchar, not " + TrinoTypes.name(operand.type()));
      }
      texts.add(new TrinoCasts(binding).coerced(operand, DataType.TEXT));
    }
    Operations operations = new Operations(binding);
    Expr pattern = texts.get(1);
    if (texts.size() > 2) {
      pattern = operations.of("like pattern", DataType.TEXT, pattern, texts.get(2));
    } else if (pattern instanceof Expr.Literal literal && literal.value() instanceof String text) {
      pattern = Expr.Literal.of(text.replace("\\", "\\\\"));
    } else {
      pattern = operations.sql("replace($1, '\\', '\\\\')", pattern);
    }
    return operations.sql("_like($1, $2)", texts.get(0), pattern);
  }
}
