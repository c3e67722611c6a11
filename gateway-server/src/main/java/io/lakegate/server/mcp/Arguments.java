package io.lakegate.server.mcp;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The arguments of one call, checked against the tool's parameters. */
final class Arguments {
  private final Map<String, Object> values;

  Arguments(List<Parameter> parameters, Map<String, Object> given) {
    values = new HashMap<>(given);
    values.values().removeIf(Objects::isNull);
    List<String> names = parameters.stream().map(Parameter::name).toList();
    for (String name : values.keySet()) {
      if (!names.contains(name)) {
        throw invalid("there is no argument \"" + name + "\"")
            .withHint("This tool takes: " + String.join(", ", names) + ".");
      }
    }
    for (Parameter parameter : parameters) {
      Object value = values.get(parameter.name());
      if (value == null ? parameter.required() : !parameter.accepts().test(value)) {
        throw invalid("the argument \"" + parameter.name() + "\" must be " + parameter.expected());
      }
    }
  }

  private static GatewayException invalid(String message) {
    return new GatewayException(ErrorCode.INVALID_PARAMETER_VALUE, message);
  }

  private Object value(Parameter parameter) {
    return requireNonNull(values.getOrDefault(parameter.name(), parameter.fallback()));
  }

  String text(Parameter parameter) {
    return (String) value(parameter);
  }

  Optional<String> optionalText(Parameter parameter) {
    return Optional.ofNullable((String) values.get(parameter.name()))
        .filter(text -> !text.isEmpty());
  }

  int number(Parameter parameter) {
    return ((Number) value(parameter)).intValue();
  }

  boolean flag(Parameter parameter) {
    return (Boolean) value(parameter);
  }

  /** In their text forms, which the statement reads as the types that it needs. */
  List<@Nullable Object> scalars(Parameter parameter) {
    List<@Nullable Object> texts = new ArrayList<>();
    for (Object each : (List<?>) value(parameter)) {
      texts.add(each == null ? null : each.toString());
    }
    return texts;
  }
}
