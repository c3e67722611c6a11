package io.lakegate.sql.render;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Routine;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the function table's Java code from inside DuckDB. A call's key names the routine, the zone
 * and the types; its values travel as text, and arrays as JSON arrays of text.
 */
public final class HostCalls implements HostFunction {
  private static final int MAX_KEYS = 1000;

  private final Map<String, Target> targets = new ConcurrentHashMap<>();
  private final Clock clock;

  private record Target(Routine routine, ZoneId zone, DataType result, List<DataType> types) {}

  public HostCalls(Clock clock) {
    this.clock = clock;
  }

  /** The SQL of a call, as a template whose last operand is the key. */
  static Template template(Expr.Call call, ZoneId zone) {
    String types =
        Stream.concat(Stream.of(call.type()), call.children().stream().map(Expr::type))
            .map(HostCalls::encode)
            .collect(joining(";"));
    List<Expr> operands = new ArrayList<>(call.children());
    operands.add(Expr.Literal.of(call.routine().signature() + ";" + zone.getId() + ";" + types));
    StringBuilder sql = new StringBuilder("substr(" + SQL_NAME + "($" + operands.size());
    for (int i = 1; i < operands.size(); i++) {
      sql.append(
          switch (operands.get(i - 1).type().kind()) {
            case ARRAY -> ", CAST(to_json(CAST($" + i + " AS VARCHAR[])) AS VARCHAR)";
            case BYTEA -> ", '\\x' || hex($" + i + ")";
            default -> ", CAST($" + i + " AS VARCHAR)";
          });
    }
    sql.append("), 1"); // See SQL_NAME.
    return new Template(
        switch (call.type().kind()) {
          case ARRAY -> "CAST(from_json(" + sql + "), '[\"VARCHAR\"]') AS $T)";
          case BYTEA -> "unhex(substr(" + sql + "), 3))";
          default -> "CAST(" + sql + ") AS $T)";
        },
        operands);
  }

  private static String encode(DataType type) {
    DataType scalar = type.is(TypeKind.ARRAY) ? type.element() : type;
    if (!scalar.fields().isEmpty() || (type.is(TypeKind.ARRAY) && scalar.is(TypeKind.BYTEA))) {
      throw Errors.unsupported("this function does not take the type " + type);
    }
    return scalar.kind()
        + " "
        + scalar.precision()
        + " "
        + scalar.scale()
        + " "
        + scalar.form()
        + " "
        + type.is(TypeKind.ARRAY);
  }

  private static DataType decode(String text) {
    String[] parts = text.split(" ", -1);
    DataType scalar =
        new DataType(
            TypeKind.valueOf(parts[0]),
            Integer.parseInt(parts[1]),
            Integer.parseInt(parts[2]),
            NumericForm.valueOf(parts[3]),
            List.of());
    return Boolean.parseBoolean(parts[4]) ? DataType.array(scalar) : scalar;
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
      values.add(read(arguments.get(i), target.types().get(i), conversions));
    }
    Object result =
        target
            .routine()
            .evaluate(new Arguments(values, target.types(), target.result(), conversions));
    return result == null ? null : duckDbText(result, target.result());
  }

  private static Target target(String key) {
    List<String> parts = List.of(key.split(";", -1));
    List<DataType> types = parts.stream().skip(2).map(HostCalls::decode).toList();
    return new Target(
        FunctionTable.POSTGRES.withSignature(parts.get(0)),
        ZoneId.of(parts.get(1)),
        types.get(0),
        types.subList(1, types.size()));
  }

  private static @Nullable Object read(
      @Nullable String text, DataType type, Conversions conversions) {
    if (text == null || type.kind().isString() || type.kind().isJson()) {
      return text;
    }
    if (type.is(TypeKind.ARRAY)) {
      return Json.members(text).stream()
          .map(element -> read(Json.asText(element.json()), type.element(), conversions))
          .toList();
    }
    return conversions.parse(
        text.contains("(BC)") ? text.replace(" (BC)", "") + " BC" : text, type);
  }

  /** The text that DuckDB casts to this value. */
  static String duckDbText(Object value, DataType type) {
    if (value instanceof List<?> elements) {
      return elements.stream()
          .map(
              element ->
                  element == null ? "null" : Json.quoted(duckDbText(element, type.element())))
          .collect(joining(",", "[", "]"));
    }
    if (value instanceof Interval span) {
      return span.months() + " months " + span.days() + " days " + span.micros() + " microseconds";
    }
    if (value instanceof String || value instanceof BigDecimal) {
      return value instanceof BigDecimal decimal ? decimal.toPlainString() : (String) value;
    }
    String text = ValueFormatter.format(value, type, ZoneOffset.UTC);
    return text.endsWith(" BC") ? text.replaceFirst("^(\\S+)(.*) BC$", "$1 (BC)$2") : text;
  }
}
