package io.lakegate.agent.procedure;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A call's arguments by name. A null counts as left out. */
final class Arguments {
  private final Invocation call;
  private final Map<String, Object> values = new HashMap<>();
  private final String noun;

  Arguments(Invocation call, List<String> parameters) {
    this(call, "argument");
    if (call.positional().size() > parameters.size()) {
      throw invalid(
          call.procedure()
              + " takes at most "
              + parameters.size()
              + " arguments: "
              + String.join(", ", parameters));
    }
    for (int i = 0; i < call.positional().size(); i++) {
      put(parameters.get(i), call.positional().get(i), parameters);
    }
    call.named().forEach((name, value) -> put(name.toLowerCase(Locale.ROOT), value, parameters));
  }

  private Arguments(Invocation call, String noun) {
    this.call = call;
    this.noun = noun;
  }

  private void put(String name, @Nullable Object value, List<String> known) {
    if (!known.contains(name)) {
      throw invalid(call.procedure() + " has no " + noun + " \"" + name + "\"")
          .withHint("It takes " + String.join(", ", known) + ".");
    } else if (value == null && name.equals("dry_run")) {
      throw invalid("dry_run must be true or false, not NULL");
    } else if (value != null && values.put(name, value) != null) {
      throw invalid(noun + " \"" + name + "\" is given twice");
    }
  }

  /** Refuses those of Spark's arguments that mean nothing here. */
  void refuse(String... names) {
    for (String name : names) {
      if (values.containsKey(name)) {
        throw new GatewayException(
                ErrorCode.FEATURE_NOT_SUPPORTED,
                noun + " \"" + name + "\" of " + call.procedure() + " is not supported")
            .withHint("Leave it out.");
      }
    }
  }

  Optional<String> text(String name) {
    return get(name, "a string", value -> value instanceof String text ? text : null);
  }

  Optional<Long> number(String name) {
    return get(name, "a whole number", Arguments::toNumber);
  }

  Optional<Long> number(String name, long min, long max) {
    return get(
        name,
        "a whole number from " + min + " to " + max,
        value ->
            Optional.ofNullable(toNumber(value))
                .filter(number -> number >= min && number <= max)
                .orElse(null));
  }

  Optional<Integer> count(String name, int min) {
    return number(name, min, Integer.MAX_VALUE).map(Long::intValue);
  }

  Optional<Boolean> flag(String name) {
    return get(
        name,
        "true or false",
        value ->
            Map.of("true", true, "false", false).get(value.toString().toLowerCase(Locale.ROOT)));
  }

  Optional<Instant> time(String name) {
    return get(name, "a timestamp", this::toTime);
  }

  List<Long> numbers(String name) {
    return list(name, "whole numbers", Arguments::toNumber);
  }

  List<String> texts(String name) {
    return list(name, "strings", value -> value instanceof String text ? text : null);
  }

  /** The entries of the map argument {@code options}. */
  Arguments options(String... known) {
    Arguments options = new Arguments(call, "option");
    map("options").forEach((key, value) -> options.put(String.valueOf(key), value, List.of(known)));
    return options;
  }

  Map<?, ?> map(String name) {
    return this.<Map<?, ?>>get(
            name,
            "a map such as map('key', 'value')",
            value -> value instanceof Map<?, ?> map ? map : null)
        .orElse(Map.of());
  }

  /** The files that may hold rows for the argument {@code where}; all without one. */
  Optional<ScanFilter> where(TableName table) {
    return text("where")
        .map(
            sql -> {
              ScanFilter filter = call.conditions().apply(table, sql);
              if (filter.equals(ScanFilter.ALL)) {
                throw invalid("the where argument cannot tell one file from another")
                    .withHint("Compare columns with constants, or leave it out.");
              }
              return filter;
            });
  }

  <T> T required(String name, BiFunction<Arguments, String, Optional<T>> read) {
    return read.apply(this, name)
        .orElseThrow(() -> invalid(call.procedure() + " needs the argument \"" + name + "\""));
  }

  private <T> List<T> list(String name, String wanted, Function<Object, @Nullable T> convert) {
    List<T> items = new ArrayList<>();
    for (Object item :
        get(name, "an array of " + wanted, value -> value instanceof List<?> list ? list : null)
            .orElse(List.of())) {
      T converted = item == null ? null : convert.apply(item);
      if (converted == null) {
        throw invalid(noun + " \"" + name + "\" must be an array of " + wanted);
      }
      items.add(converted);
    }
    return items;
  }

  private <T> Optional<T> get(String name, String wanted, Function<Object, @Nullable T> convert) {
    Object value = values.get(name);
    if (value == null) {
      return Optional.empty();
    }
    T converted = convert.apply(value);
    if (converted == null) {
      throw invalid(noun + " \"" + name + "\" must be " + wanted + ", not " + value);
    }
    return Optional.of(converted);
  }

  private static @Nullable Long toNumber(Object value) {
    try {
      return Long.valueOf(value.toString().strip());
    } catch (NumberFormatException e) {
      return null;
    }
  }

  private @Nullable Instant toTime(Object value) {
    String text = value.toString().strip().replace(' ', 'T');
    try {
      if (!text.contains("T")) {
        return LocalDate.parse(text).atStartOfDay(call.zone()).toInstant();
      }
      var parsed =
          new DateTimeFormatterBuilder()
              .append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
              .appendPattern("[XXX][X]")
              .toFormatter(Locale.ROOT)
              .parseBest(text, OffsetDateTime::from, LocalDateTime::from);
      return parsed instanceof LocalDateTime local
          ? local.atZone(call.zone()).toInstant()
          : Instant.from(parsed);
    } catch (DateTimeException e) {
      return null;
    }
  }

  static GatewayException invalid(String message) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, message);
  }
}
