package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.NULL_AWARE;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Dimensions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.TextLimit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The bounds of arrays, and what builds and takes apart {@linkplain Dimensions several dimensions}.
 */
final class ArrayShapes {
  private static final int MAX_DIMENSIONS = 6;

  private ArrayShapes() {}

  static void addTo(FunctionTable table) {
    table.scalar("array_dims(T[]) text").means("'[1:' || array_length($1, 1) || ']'");
    table
        .scalar("trim_array(T[], int4) T[]")
        .means(
            """
            case when $2 < 0 or $2 > cardinality($1)
            then _fail('2202E', 'number of elements to trim must be between 0 and ' || coalesce(cardinality($1), 0))
            else _slice($1, 1, cardinality($1) - $2) end""");
    table.scalar("array_fill(T, int4[]) T[]").with(NULL_AWARE).means(ArrayShapes::filling);
    table
        .scalar("_filled(any, int4[], int4) any")
        .with(NULL_AWARE)
        .typed(given -> Dimensions.array(given.get(0).type(), number(given.get(2))))
        .java(ArrayShapes::filled);
    table
        .scalar("_stacked(T[], bool) any")
        .typed(given -> Dimensions.above(given.get(0).type().element()))
        .java(ArrayShapes::stacked);
    table
        .scalar("_flat(any) any")
        .typed(given -> DataType.array(Dimensions.element(given.get(0).type())))
        .java(call -> flat(call.list(0), dimensions(call)).toList());
    table.scalar("_lengths(any) int4[]").java(call -> lengths(call.list(0), dimensions(call)));
    table
        .scalar("_bounds(any) text")
        .java(
            call ->
                call.list(0).isEmpty()
                    ? null
                    : lengths(call.list(0), dimensions(call)).stream()
                        .map(length -> "[1:" + length + "]")
                        .collect(Collectors.joining()));
    table
        .scalar("_slices(any, int4[]) any")
        .typed(given -> given.get(0).type())
        .java(
            call ->
                call.list(1).stream().anyMatch(Objects::isNull)
                    ? null
                    : sliced(call.list(0), call.list(1)));
  }

  private static int dimensions(Arguments call) {
    return Dimensions.of(call.types().get(0));
  }

  private static int number(Expr constant) {
    return ((Long) Objects.requireNonNull(((Expr.Literal) constant).value())).intValue();
  }

  /** The number of dimensions is part of the type, so it has to be known. */
  private static Expr filling(Invocation call) {
    Expr lengths = call.argument(1);
    int count =
        lengths instanceof Expr.Literal literal && literal.value() instanceof List<?> values
            ? Math.max(1, values.size())
            : lengths instanceof Expr.Call array && array.is("_array")
                ? array.children().size()
                : 1;
    if (count > MAX_DIMENSIONS) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED, "an array has at most " + MAX_DIMENSIONS + " dimensions");
    }
    return call.call("_filled", call.argument(0), lengths, Expr.Literal.of(count));
  }

  private static Object filled(Arguments call) {
    if (call.values().get(1) == null || call.list(1).stream().anyMatch(Objects::isNull)) {
      throw new GatewayException(ErrorCode.NULL_NOT_ALLOWED, "dimension values cannot be null");
    } else if (call.list(1).size() > call.integer(2)) {
      throw Errors.unsupported("array_fill needs several dimensions to be written out");
    }
    Object value = call.values().get(0);
    long count = 1;
    for (int i = call.list(1).size() - 1; i >= 0; i--) {
      long length = (Long) call.list(1).get(i);
      count *= length;
      if (length < 0 || count > TextLimit.MEMBERS) {
        throw new GatewayException(
            ErrorCode.LIMIT_EXCEEDED,
            "array size must be from 0 to the maximum allowed (" + TextLimit.MEMBERS + ")");
      }
      value = Collections.nCopies((int) length, value);
    }
    TextLimit.check(count * (call.values().get(0) instanceof String text ? text.length() : 1));
    return count == 0 || call.list(1).isEmpty() ? List.of() : Objects.requireNonNull(value);
  }

  /** The second argument tells an aggregate, which takes no empty array, from a constructor. */
  private static Object stacked(Arguments call) {
    List<?> arrays = call.list(0);
    boolean aggregated = (Boolean) call.get(1);
    int inner = Dimensions.of(call.types().get(0).element());
    List<List<Long>> shapes =
        arrays.stream()
            .map(each -> each == null ? List.<Long>of() : lengths((List<?>) each, inner))
            .distinct()
            .toList();
    if (aggregated && arrays.stream().anyMatch(Objects::isNull)) {
      throw new GatewayException(ErrorCode.NULL_NOT_ALLOWED, "cannot accumulate null arrays");
    } else if (shapes.size() > 1 || (aggregated && shapes.contains(List.<Long>of()))) {
      throw new GatewayException(
          ErrorCode.SUBSCRIPT_OUT_OF_RANGE,
          "multidimensional arrays must be made of arrays with matching dimensions, none empty");
    }
    return shapes.contains(List.<Long>of()) ? List.of() : arrays;
  }

  private static List<Long> lengths(List<?> array, int dimensions) {
    List<Long> lengths = new ArrayList<>();
    for (List<?> level = array; !level.isEmpty(); ) {
      lengths.add((long) level.size());
      level = lengths.size() < dimensions ? (List<?>) level.get(0) : List.of();
    }
    return lengths;
  }

  private static Stream<? extends @Nullable Object> flat(List<?> array, int dimensions) {
    return dimensions == 1
        ? array.stream()
        : array.stream().flatMap(inner -> flat((List<?>) inner, dimensions - 1));
  }

  /** The bounds are the first and the last index for one dimension after another. */
  private static List<?> sliced(List<?> array, List<?> bounds) {
    long from = Math.max((Long) bounds.get(0), 1);
    long to = Math.min((Long) bounds.get(1), array.size());
    List<?> kept = from > to ? List.of() : array.subList((int) from - 1, (int) to);
    if (bounds.size() == 2) {
      return kept;
    }
    List<?> inner =
        kept.stream()
            .map(each -> sliced((List<?>) each, bounds.subList(2, bounds.size())))
            .toList();
    return inner.contains(List.of()) ? List.of() : inner;
  }
}
