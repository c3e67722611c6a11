package io.lakegate.sql.trino.function;

import io.lakegate.api.type.DataType;
import io.lakegate.sql.trino.type.TrinoCoercions;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads {@code name(pattern, pattern...) pattern}, where dots repeat the last parameter. */
record Signature(String name, List<TypePattern> parameters, boolean variadic, TypePattern result) {
  private static final Pattern TOKEN = Pattern.compile("[\\w$]+|[()]");

  static Signature parse(String text) {
    int open = text.indexOf('(');
    Deque<String> tokens = new ArrayDeque<>(List.of("call"));
    TOKEN.matcher(text.substring(open)).results().forEach(token -> tokens.add(token.group()));
    List<TypePattern> parameters = TypePattern.parse(tokens).parts();
    return new Signature(
        text.substring(0, open), parameters, text.contains("..."), TypePattern.parse(tokens));
  }

  boolean takes(int count) {
    return variadic ? count >= parameters.size() : count == parameters.size();
  }

  TypePattern parameter(int index) {
    return parameters.get(Math.min(index, parameters.size() - 1));
  }

  /** What the variables stand for, if the types fit. A lambda's type is that of its result. */
  Optional<Map<String, DataType>> variables(List<DataType> types, ZoneId session) {
    Map<String, DataType> variables = new HashMap<>();
    return takes(types.size())
            && IntStream.range(0, types.size())
                .allMatch(i -> parameter(i).value().learn(types.get(i), variables, session))
        ? Optional.of(variables)
        : Optional.empty();
  }

  /** The types that the arguments turn into; empty if they cannot without a cast. */
  Optional<List<DataType>> wanted(List<DataType> types, ZoneId session) {
    return variables(types, session)
        .map(
            variables ->
                IntStream.range(0, types.size())
                    .mapToObj(i -> parameter(i).value().wanted(types.get(i), variables, session))
                    .toList())
        .filter(wanted -> allows(types, wanted));
  }

  static boolean allows(List<DataType> from, List<DataType> to) {
    return IntStream.range(0, from.size())
        .allMatch(i -> TrinoCoercions.allows(from.get(i), to.get(i)));
  }

  DataType resultType(List<DataType> types, ZoneId session) {
    return result.type(types, variables(types, session).orElseThrow(), session);
  }
}
