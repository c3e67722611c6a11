package io.lakegate.sql.trino.type;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Times;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Pattern;

/** Moves between instants and the clocks of their zones, as Trino does. */
public record Zones(Binding binding) {
  private static final Pattern NAMED_OFFSET = Pattern.compile("(?:Etc/)?(?:UTC|GMT|UT)?[+-].*");
  private static final int MAX_OFFSET_SECONDS = 14 * 3600;

  static void addTo(FunctionTable table) {
    // A local time that occurs twice is the earlier instant, which has the previous day's offset.
    String earlier = "(timezone($2, $1 - INTERVAL 1 DAY) + INTERVAL 24 HOUR)";
    Primitives.add(table, "from_region")
        .with(Trait.MONOTONE)
        .duckdb(
            "CASE WHEN timezone($2, "
                + earlier
                + ") = $1 THEN "
                + earlier
                + " ELSE timezone($2, $1) END")
        .trino("at_timezone(with_timezone($1, $2), 'UTC')")
        .java(call -> call.timestamp(0).atZone(ZoneId.of(call.text(1))).toInstant());
    Primitives.add(table, "local")
        .trino("CAST(at_timezone($1, $2) AS TIMESTAMP(6))")
        .java(call -> LocalDateTime.ofInstant((Instant) call.get(0), named(call.text(1))));
    Primitives.add(table, "add zoned months")
        .trino("at_timezone(date_add('month', $2, at_timezone($1, $3)), 'UTC')")
        .java(
            call ->
                ((Instant) call.get(0))
                    .atZone(ZoneId.of(call.text(2)))
                    .plusMonths(call.integer(1))
                    .toInstant());
  }

  /** The zone under the name that Trino shows for it. */
  public static Optional<ZoneId> parse(String name) {
    try {
      ZoneId zone = ZoneId.of(name);
      if (!(zone.normalized() instanceof ZoneOffset offset)) {
        return Optional.of(zone);
      } else if (offset.getTotalSeconds() == 0) {
        return Optional.of(TrinoTypes.UTC);
      }
      return Optional.of(NAMED_OFFSET.matcher(name).matches() ? offset : zone)
          .filter(
              valid ->
                  offset.getTotalSeconds() % 60 == 0
                      && Math.abs(offset.getTotalSeconds()) <= MAX_OFFSET_SECONDS);
    } catch (DateTimeException e) {
      return Optional.empty();
    }
  }

  /** For the argument of a function. */
  public static ZoneId named(String name) {
    return parse(name).orElseThrow(() -> Errors.invalidArgument("not a valid time zone"));
  }

  public ZoneId session() {
    ZoneId zone = binding.context.timeZone();
    return parse(zone.getId()).orElse(zone);
  }

  /** What the clock of its own zone shows at a timestamp with time zone. */
  public Expr local(Expr instant) {
    Operations operations = new Operations(binding);
    // Where each row has its own zone, that is still at hand in the call that gives it.
    if (instant instanceof Expr.Call moved && moved.is("_trino.at_timezone")) {
      return operations.of("local", DataType.TIMESTAMP, moved.children());
    }
    ZoneId zone = TrinoTypes.requireZone(instant.type());
    return zone.normalized() instanceof ZoneOffset offset
        ? shifted(operations.sql("_utc($1)", instant), offset.getTotalSeconds())
        : operations.sql("_in_region($1, $2)", instant, Expr.Literal.of(zone.getId()));
  }

  public Expr instant(Expr local, ZoneId zone) {
    Operations operations = new Operations(binding);
    return zone.normalized() instanceof ZoneOffset offset
        ? operations.sql("_from_utc($1)", shifted(local, -offset.getTotalSeconds()))
        : operations.of("from_region", DataType.TIMESTAMPTZ, local, Expr.Literal.of(zone.getId()));
  }

  private Expr shifted(Expr local, long seconds) {
    return seconds == 0
        ? local
        : new Operations(binding)
            .sql("_add_micros($1, $2)", local, Expr.Literal.of(seconds * Times.MICROS_PER_SECOND));
  }
}
