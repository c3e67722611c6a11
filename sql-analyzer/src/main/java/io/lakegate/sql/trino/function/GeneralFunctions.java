package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Ordering;
import io.lakegate.sql.value.TextLimit;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The extremes of several values, {@code format}, and what reads the session. */
final class GeneralFunctions {
  /** The width or the precision of a conversion, where it is larger than any text. */
  private static final Pattern HUGE_FIELD = Pattern.compile("%[-#+ ,(<$.\\d]*\\d{6}");

  private GeneralFunctions() {}

  static void addTo(TrinoFunctions table) {
    for (String name : List.of("greatest", "least")) {
      int sign = name.equals("least") ? -1 : 1;
      table
          .scalar(name + "(O...) O")
          .duckdb((operands, type) -> new Template(extreme(name, operands.size(), type), operands))
          .means(
              call ->
                  call.arguments().stream().allMatch(Expr.Literal.class::isInstance)
                          && Ordering.covers(call.type())
                          && !call.type().kind().isFloat()
                      ? Collections.max(
                          call.arguments(), (a, b) -> sign * Ordering.compare(value(a), value(b)))
                      : call.plain());
    }
    table
        .scalar("typeof(T) varchar")
        .with(Trait.NULL_AWARE)
        .means(call -> Expr.Literal.of(TrinoTypes.name(call.typeOf(0))));
    table
        .scalar("version() varchar")
        .means(call -> Expr.Literal.of(call.binding().context.version()));
    table.scalar("uuid() uuid").with(Trait.VOLATILE).duckdb("uuid()");
    table
        .scalar("format(varchar, any...) varchar")
        .with(Trait.NULL_AWARE)
        .means(GeneralFunctions::formatted)
        .java(GeneralFunctions::format);
    table
        .scalar("current_user() varchar")
        .means(call -> Expr.Literal.of(call.binding().context.user()));
    table
        .scalar("current_catalog() varchar")
        .means(call -> named(Optional.of(call.binding().context.catalog())));
    table
        .scalar("current_schema() varchar")
        .means(call -> named(call.binding().context.searchPath().stream().findFirst()));
  }

  private static Object value(Expr constant) {
    return requireNonNull(((Expr.Literal) constant).value());
  }

  private static Expr named(Optional<String> name) {
    return new Expr.Literal(DataType.TEXT, name.filter(text -> !text.isEmpty()).orElse(null));
  }

  /** DuckDB skips nulls, and has NaN above all, where Trino takes it only if there is no other. */
  private static String extreme(String name, int count, DataType type) {
    boolean mirrored = name.equals("greatest") && type.kind().isFloat();
    return DuckDbText.strict(
        count,
        mirrored
            ? IntStream.rangeClosed(1, count)
                .mapToObj(number -> "-$" + number)
                .collect(joining(", ", "-least(", ")"))
            : name + "($*)");
  }

  private static Expr formatted(Call call) {
    call.arguments().forEach(argument -> requireFormattable(argument.type()));
    return call.plain();
  }

  private static void requireFormattable(DataType type) {
    if (!type.fields().isEmpty() || type.is(TypeKind.BYTEA) || type.is(TypeKind.INTERVAL)) {
      throw Errors.unsupported("format does not take the type " + TrinoTypes.name(type));
    } else if (type.is(TypeKind.TIMESTAMPTZ)) {
      TrinoTypes.requireZone(type);
    }
  }

  private static @Nullable Object format(Arguments call) {
    if (call.values().get(0) == null) {
      return null;
    } else if (HUGE_FIELD.matcher(call.text(0)).find()) {
      throw new GatewayException(
          ErrorCode.LIMIT_EXCEEDED, "a width or a precision in format has at most five digits");
    }
    @Nullable Object[] values = new Object[call.count() - 1];
    long longest = 100_000;
    for (int i = 1; i < call.count(); i++) {
      requireFormattable(call.types().get(i));
      Object value = call.values().get(i);
      values[i - 1] =
          value instanceof Instant instant
              ? instant.atZone(TrinoTypes.requireZone(call.types().get(i)))
              : value;
      longest = Math.max(longest, value instanceof String text ? text.length() : 0);
    }
    TextLimit.check(longest * call.text(0).chars().filter(c -> c == '%').count() / 10);
    return String.format(Locale.US, call.text(0), values);
  }
}
