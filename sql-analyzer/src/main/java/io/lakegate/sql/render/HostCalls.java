package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Numerics;
import java.time.Clock;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the function table's Java code from inside DuckDB. A call's key names the routine, the zone
 * and the types; its values travel as {@link HostValues}.
 */
public final class HostCalls implements HostFunction {
  private static final int MAX_KEYS = 1000;

  private final Map<String, Target> targets = new ConcurrentHashMap<>();
  private final Clock clock;

  private record Target(Routine routine, ZoneId zone, DataType result, List<DataType> types) {}

  public HostCalls(Clock clock) {
    this.clock = clock;
  }

  /** Spells out {@code $J} in a template whose first operands are the call's. */
  static Template filled(Template template, Expr.Call call, ZoneId zone) {
    String types =
        Stream.concat(Stream.of(call.type()), call.children().stream().map(Expr::type))
            .map(HostValues::spelt)
            .collect(joining(";"));
    List<Expr> operands = new ArrayList<>(template.operands());
    operands.add(Expr.Literal.of(call.routine().signature() + ";" + zone.getId() + ";" + types));
    StringBuilder sql = new StringBuilder("substr(" + SQL_NAME + "($" + operands.size());
    for (int i = 0; i < call.children().size(); i++) {
      sql.append(", ").append(HostValues.sent("$" + (i + 1), call.children().get(i).type()));
    }
    sql.append("), 1)"); // See SQL_NAME.
    return new Template(
        template.text().replace(Template.JAVA, HostValues.received(sql.toString(), call.type())),
        operands,
        template.once());
  }

  @Override
  public @Nullable String call(String key, List<@Nullable String> arguments) {
    if (targets.size() > MAX_KEYS) {
      targets.clear();
    }
    Target target = targets.computeIfAbsent(key, HostCalls::target);
    Conversions conversions =
        new Conversions(target.zone(), () -> clock.instant().truncatedTo(ChronoUnit.MICROS));
    List<@Nullable Object> values = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      values.add(HostValues.read(arguments.get(i), target.types().get(i), conversions));
    }
    Object result =
        target
            .routine()
            .evaluate(new Arguments(values, target.types(), target.result(), conversions));
    return result == null ? null : duckDbText(result, target.result());
  }

  private static Target target(String key) {
    List<String> parts = List.of(key.split(";", -1));
    List<DataType> types =
        parts.stream().skip(2).map(HostValues::type).map(Numerics::uncarried).toList();
    return new Target(
        FunctionTable.POSTGRES.withSignature(parts.get(0)),
        ZoneId.of(parts.get(1)),
        types.get(0),
        types.subList(1, types.size()));
  }

  /** The text that DuckDB casts to this value. */
  static String duckDbText(Object value, DataType type) {
    return HostValues.written(value, type);
  }
}
