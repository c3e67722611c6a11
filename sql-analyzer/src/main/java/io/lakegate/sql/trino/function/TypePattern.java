package io.lakegate.sql.trino.function;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.trino.type.TrinoCoercions;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A type in a signature. A capital letter stands for any type, and {@code O} for any that has an
 * order. A parameter of {@code varchar}, {@code char}, {@code decimal}, {@code time}, {@code
 * timestamp} or {@code zoned} keeps its argument's size. One of {@code any} takes it as it is.
 * {@code $1} is the first argument's type.
 */
record TypePattern(String name, List<TypePattern> parts) {
  private static final Map<String, DataType> PLAIN =
      Map.ofEntries(
          Map.entry("boolean", DataType.BOOLEAN),
          Map.entry("tinyint", TrinoTypes.TINYINT),
          Map.entry("smallint", DataType.SMALLINT),
          Map.entry("integer", DataType.INTEGER),
          Map.entry("bigint", DataType.BIGINT),
          Map.entry("real", DataType.REAL),
          Map.entry("double", DataType.DOUBLE),
          Map.entry("varchar", DataType.TEXT),
          Map.entry("varbinary", DataType.BYTEA),
          Map.entry("date", DataType.DATE),
          Map.entry("uuid", DataType.UUID),
          Map.entry("json", DataType.JSON),
          Map.entry("unknown", TrinoTypes.UNKNOWN),
          Map.entry("months", TrinoTypes.YEAR_MONTH),
          Map.entry("millis", TrinoTypes.DAY_SECOND));

  /** Reads one pattern, and leaves the tokens after it. */
  static TypePattern parse(Deque<String> tokens) {
    String name = tokens.remove();
    List<TypePattern> parts = new ArrayList<>();
    if ("(".equals(tokens.peek())) {
      tokens.remove();
      while (!")".equals(tokens.peek())) {
        parts.add(parse(tokens));
      }
      tokens.remove();
    }
    return new TypePattern(name, parts);
  }

  boolean isLambda() {
    return name.equals("function");
  }

  private boolean isVariable() {
    return Character.isUpperCase(name.charAt(0));
  }

  private boolean isNested() {
    return name.equals("array") || name.equals("map") || name.equals("row");
  }

  /** The pattern of an argument's value, which for a lambda is that of its result. */
  TypePattern value() {
    return isLambda() ? parts.get(parts.size() - 1) : this;
  }

  /** Widens the variables to take in the type. False if it cannot fit. */
  boolean learn(DataType type, Map<String, DataType> variables, ZoneId session) {
    if (isVariable()) {
      Optional<DataType> common =
          TrinoCoercions.common(variables.getOrDefault(name, TrinoTypes.UNKNOWN), type, session);
      common.ifPresent(found -> variables.put(name, found));
      return common.isPresent() && (!name.equals("O") || isOrdered(type));
    } else if (!isNested() || TrinoTypes.isUnknown(type)) {
      return true;
    }
    return TrinoTypes.name(type).startsWith(name + "(")
        && type.fields().size() == parts.size()
        && IntStream.range(0, parts.size())
            .allMatch(i -> parts.get(i).learn(type.fields().get(i).type(), variables, session));
  }

  private static boolean isOrdered(DataType type) {
    return !type.is(TypeKind.MAP)
        && !type.kind().isJson()
        && type.fields().stream().allMatch(field -> isOrdered(field.type()));
  }

  /** The type that an argument has to turn into. */
  DataType wanted(DataType given, Map<String, DataType> variables, ZoneId session) {
    boolean point = given.is(TypeKind.TIMESTAMP) || given.is(TypeKind.TIME);
    int digits = point ? TrinoTypes.digits(given) : 0;
    if (!parts.isEmpty()) {
      return type(List.of(), variables, session);
    }
    return switch (name) {
      case "varchar" ->
          given.kind().isString() && !given.is(TypeKind.CHAR) && !TrinoTypes.isUnknown(given)
              ? given
              : TrinoTypes.varchar(0);
      case "char" ->
          given.kind().isString()
              ? DataType.character(Math.max(1, Math.min(TrinoTypes.length(given), 1 << 16)))
              : DataType.character(1);
      case "decimal" ->
          given.kind().isInteger() || given.is(TypeKind.NUMERIC)
              ? TrinoCoercions.decimal(given)
              : DataType.numeric(1, 0);
      case "any" -> given;
      case "time" -> TrinoTypes.time(digits);
      case "timestamp" -> TrinoTypes.timestamp(digits);
      case "zoned" -> given.is(TypeKind.TIMESTAMPTZ) ? given : TrinoTypes.zoned(digits, session);
      default -> type(List.of(), variables, session);
    };
  }

  /** The type of a result, or of a lambda's parameter. */
  DataType type(List<DataType> arguments, Map<String, DataType> variables, ZoneId session) {
    if (isVariable()) {
      return variables.getOrDefault(name, TrinoTypes.UNKNOWN);
    } else if (name.startsWith("$")) {
      return arguments.get(Integer.parseInt(name.substring(1)) - 1);
    } else if (isNested()) {
      List<DataType> types =
          parts.stream().map(part -> part.type(arguments, variables, session)).toList();
      return switch (name) {
        case "array" -> DataType.array(types.get(0));
        case "map" -> DataType.map(types.get(0), types.get(1));
        default -> TrinoTypes.row(types);
      };
    } else if (parts.isEmpty()) {
      return requireNonNull(PLAIN.get(name), name);
    }
    int size = Integer.parseInt(parts.get(0).name);
    return switch (name) {
      case "timestamp" -> TrinoTypes.timestamp(size);
      case "zoned" -> TrinoTypes.zoned(size, session);
      case "decimal" -> DataType.numeric(size, 0);
      default -> TrinoTypes.varchar(size);
    };
  }

  /** As Trino spells it. */
  String shown(List<TypePattern> parameters) {
    String inside =
        parts.isEmpty()
            ? ""
            : parts.stream().map(part -> part.shown(parameters)).collect(joining(",", "(", ")"));
    return switch (name) {
      case "$1", "$2", "$3" -> parameters.get(name.charAt(1) - '1').shown(parameters);
      case "zoned" -> "timestamp" + inside + " with time zone";
      case "months", "millis" -> TrinoTypes.name(requireNonNull(PLAIN.get(name)));
      default -> name + inside;
    };
  }
}
