package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.DuckDbText.where;
import static io.lakegate.sql.trino.function.StringFunctions.require;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.trino.type.TrinoCoercions;
import io.lakegate.sql.value.Times;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.joda.time.chrono.ISOChronology;

/** {@code sequence}, of numbers, dates and timestamps. */
final class Sequences {
  /** Trino's own limit. */
  static final int MAX_LENGTH = 10_000;

  private Sequences() {}

  static void addTo(TrinoFunctions table) {
    table
        .scalar("sequence(bigint, bigint) array(bigint)")
        .duckdb(
            where(
                "CAST($2 AS HUGEINT) - $1 BETWEEN 0 AND " + (MAX_LENGTH - 1),
                "generate_series($1, $2)"))
        .java(
            call ->
                numbers(
                    call.integer(0), call.integer(1), call.integer(0) > call.integer(1) ? -1 : 1));
    table
        .scalar("sequence(bigint, bigint, bigint) array(bigint)")
        .java(call -> numbers(call.integer(0), call.integer(1), call.integer(2)));
    table
        .scalar("sequence(date, date) array(date)")
        .java(
            call ->
                points(
                    call,
                    Points.micros(call.get(0)) > Points.micros(call.get(1))
                        ? -Times.MICROS_PER_DAY
                        : Times.MICROS_PER_DAY));
    for (String type : List.of("date", "timestamp")) {
      Function<Call, DataType> finer =
          call ->
              DataType.array(TrinoCoercions.common(call.typeOf(0), call.typeOf(1)).orElseThrow());
      table
          .scalar("sequence(%1$s, %1$s, millis) array($1)".formatted(type))
          .typed(finer)
          .java(
              call -> {
                long step = call.interval(2).micros();
                require(
                    type.equals("timestamp") || step % Times.MICROS_PER_DAY == 0,
                    "sequence step must be a day interval if start and end values are dates");
                return points(call, step);
              });
      table
          .scalar("sequence(%1$s, %1$s, months) array($1)".formatted(type))
          .typed(finer)
          .java(Sequences::monthly);
    }
  }

  private static List<Long> numbers(long start, long stop, long step) {
    requireDirection(start, stop, step);
    BigInteger steps =
        BigInteger.valueOf(stop)
            .subtract(BigInteger.valueOf(start))
            .divide(BigInteger.valueOf(step));
    require(
        steps.compareTo(BigInteger.valueOf(MAX_LENGTH)) < 0,
        "result of sequence function must not have more than " + MAX_LENGTH + " entries");
    return LongStream.rangeClosed(0, steps.longValue()).map(i -> start + i * step).boxed().toList();
  }

  private static void requireDirection(long start, long stop, long step) {
    require(
        step > 0 ? stop >= start : step < 0 && stop <= start,
        "the step of a sequence must lead from its start towards its stop");
  }

  private static List<Object> points(Arguments call, long step) {
    return numbers(Points.micros(call.get(0)), Points.micros(call.get(1)), step).stream()
        .map(micros -> Points.of(micros, call.types().get(0)))
        .toList();
  }

  private static List<Object> monthly(Arguments call) {
    long start = Points.micros(call.get(0));
    int step = call.interval(2).months();
    requireDirection(start, Points.micros(call.get(1)), step);
    long months =
        ISOChronology.getInstanceUTC()
            .months()
            .getDifferenceAsLong(Points.millis(call.get(1)), Points.millis(call.get(0)));
    return numbers(0, months, step).stream()
        .map(
            count ->
                Points.of(
                    Times.epochMicros(Times.timestamp(start).plusMonths(count)),
                    call.types().get(0)))
        .toList();
  }
}
