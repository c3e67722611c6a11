package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.StringFunctions.require;

import com.google.common.base.CharMatcher;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.error.TrinoError;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Template;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.trino.type.TrinoCasts;
import io.lakegate.sql.trino.type.TrinoCoercions;
import io.lakegate.sql.value.Errors;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The SQL standard's JSON functions. The grammar gives their clauses as arguments: keywords as one
 * text, in full, and a {@code RETURNING} type as a null of it.
 */
final class StandardJson {
  private static final Pattern QUERY_CLAUSES =
      Pattern.compile(
          "(WITHOUT|WITH CONDITIONAL|WITH UNCONDITIONAL) ARRAY WRAPPER( OMIT QUOTES)? (NULL|EMPTY ARRAY|EMPTY OBJECT) ON EMPTY (NULL|EMPTY ARRAY|EMPTY OBJECT) ON ERROR");

  /** Has a {@code j} for each argument that is JSON already, and a {@code v} for each other. */
  private static final Pattern BUILDER_CLAUSES = Pattern.compile("(NULL|ABSENT) ([jv]*)");

  private static final Map<String, String> EMPTY =
      Map.of("EMPTY ARRAY", "[]", "EMPTY OBJECT", "{}");

  private static final CharMatcher BLANK = CharMatcher.anyOf(" \t\r\n");

  private StandardJson() {}

  static void addTo(TrinoFunctions table) {
    table
        .scalar("json_exists(varchar, varchar, boolean) boolean")
        .with(Trait.NULL_AWARE)
        .means(StandardJson::withPath)
        .trino("coalesce(json_exists($1, $2 UNKNOWN ON ERROR), IF($1 IS NOT NULL, $3))")
        .java(call -> select(call, items -> !items.isEmpty(), call.values().get(2)));
    table
        .scalar("json_value(varchar, varchar, any, any, any) varchar")
        .with(Trait.NULL_AWARE)
        .typed(call -> TrinoTypes.isUnknown(call.typeOf(2)) ? DataType.TEXT : call.typeOf(2))
        .unfolded()
        .means(StandardJson::withDefaults)
        .trino("json_value($1, $2 RETURNING $T DEFAULT $4 ON EMPTY DEFAULT $5 ON ERROR)")
        .java(call -> select(call, items -> value(items, call), call.values().get(4)));
    table
        .scalar("json_query(varchar, varchar, varchar) varchar")
        .means(StandardJson::withPath)
        .trino(
            (operands, type) ->
                new Template(
                    "json_query($1, $2 " + clauses(QUERY_CLAUSES, operands.get(2)).group() + ")",
                    operands))
        .java(
            call -> {
              Matcher clauses = clauses(QUERY_CLAUSES, Expr.Literal.of(call.text(2)));
              return select(call, items -> query(items, clauses), EMPTY.get(clauses.group(4)));
            });
    for (String name : List.of("json_array", "json_object")) {
      table
          .scalar(name + "(any...) varchar")
          .with(Trait.NULL_AWARE)
          .unfolded()
          .means(StandardJson::withLeaves)
          .trino((operands, type) -> new Template(builderOnTrino(name, operands), operands))
          .java(call -> JsonText.text(name.equals("json_array") ? array(call) : object(call)));
    }
  }

  private static Matcher clauses(Pattern pattern, Expr argument) {
    Matcher clauses = pattern.matcher(Call.text(argument).orElse(""));
    require(clauses.matches(), "invalid clauses of a JSON function");
    return clauses;
  }

  private static Expr withPath(Call call) {
    JsonPath.parse(Call.text(call.argument(1)).orElse(""));
    return call.plain();
  }

  private static Expr withDefaults(Call call) {
    withPath(call);
    DataType type = call.type();
    if (!type.kind().isNumber()
        && !type.is(TypeKind.BOOLEAN)
        && !type.is(TypeKind.DATE)
        && !type.equals(DataType.TEXT)) {
      throw call.unsupportedFor(type);
    }
    List<Expr> arguments = new ArrayList<>(call.arguments());
    for (int i : List.of(3, 4)) {
      if (!TrinoCoercions.allows(call.typeOf(i), type)) {
        throw TrinoError.TYPE_MISMATCH.error(
            "a default of json_value must be of the type that it returns");
      }
      arguments.set(i, new TrinoCasts(call.binding()).coerced(call.argument(i), type));
    }
    return call.with(arguments);
  }

  /** Whatever follows the first value of the input is ignored. */
  private static @Nullable Object select(
      Arguments call,
      Function<List<@Nullable Object>, @Nullable Object> result,
      @Nullable Object onError) {
    JsonPath path = JsonPath.parse(call.text(1));
    try {
      return call.values().get(0) == null
          ? null
          : result.apply(
              path.select(
                  tree(
                      call.text(0),
                      () -> {
                        throw new JsonPath.Misfit();
                      })));
    } catch (JsonPath.Misfit e) {
      return onError;
    }
  }

  private static @Nullable Object tree(String json, JsonText.Fallback malformed) {
    return BLANK.matchesAllOf(json)
        ? JsonText.Blank.TEXT
        : JsonText.read(json, parser -> JsonText.tree(parser, LinkedHashMap::new), malformed);
  }

  private static @Nullable Object value(List<@Nullable Object> items, Arguments call) {
    if (items.isEmpty()) {
      return call.values().get(3);
    }
    Object item = items.get(0);
    if (items.size() > 1
        || !JsonText.isScalar(item)
        || (item instanceof BigInteger whole && whole.bitLength() >= Long.SIZE)) {
      throw new JsonPath.Misfit();
    }
    try {
      return item == null ? null : JsonCasts.scalar(item, call.resultType());
    } catch (GatewayException uncastable) {
      throw new JsonPath.Misfit();
    }
  }

  private static @Nullable String query(List<@Nullable Object> items, Matcher clauses) {
    if (items.isEmpty()) {
      return EMPTY.get(clauses.group(3));
    }
    Object first = items.get(0);
    boolean wrapped =
        switch (clauses.group(1)) {
          case "WITHOUT" -> false;
          case "WITH CONDITIONAL" ->
              items.size() > 1 || !(first instanceof Map || first instanceof List);
          default -> true;
        };
    if (!wrapped && items.size() > 1) {
      throw new JsonPath.Misfit();
    }
    return !wrapped && clauses.group(2) != null && first instanceof String text
        ? text
        : JsonText.text(wrapped ? items : first);
  }

  /** What is neither a number nor a boolean becomes its text. */
  private static Expr withLeaves(Call call) {
    String kinds = clauses(BUILDER_CLAUSES, call.argument(0)).group(2);
    require(kinds.length() == call.arguments().size() - 1, "invalid clauses of a JSON function");
    return call.with(
        call.arguments().stream()
            .map(
                value -> {
                  DataType type = value.type();
                  if (!type.fields().isEmpty() || type.is(TypeKind.BYTEA)) {
                    throw call.unsupportedFor(type);
                  } else if (type.kind().isJson()) {
                    return JsonCasts.cast(call.binding(), value, DataType.TEXT);
                  }
                  return type.kind().isNumber() || type.is(TypeKind.BOOLEAN)
                      ? value
                      : new TrinoCasts(call.binding()).cast(value, DataType.TEXT);
                })
            .toList());
  }

  private static String builderOnTrino(String name, List<Expr> operands) {
    Matcher clauses = clauses(BUILDER_CLAUSES, operands.get(0));
    StringBuilder sql = new StringBuilder(name + "(");
    for (int i = 1; i < operands.size(); i++) {
      sql.append(i == 1 ? "$" : name.equals("json_object") && i % 2 == 0 ? " VALUE $" : ", $")
          .append(i + 1)
          .append(clauses.group(2).charAt(i - 1) == 'j' ? " FORMAT JSON" : "");
    }
    return sql + (operands.size() == 1 ? ")" : " " + clauses.group(1) + " ON NULL)");
  }

  private static @Nullable Object leaf(Arguments call, int index) {
    Object value = call.values().get(index);
    if (value == null || call.text(0).charAt(call.text(0).indexOf(' ') + index) == 'v') {
      return value;
    }
    return tree(
        value.toString(),
        () -> {
          throw TrinoError.JSON_INPUT_CONVERSION_ERROR.error("conversion to JSON failed");
        });
  }

  private static boolean isAbsent(Arguments call, int index) {
    return call.values().get(index) == null && call.text(0).startsWith("ABSENT");
  }

  private static Object array(Arguments call) {
    return IntStream.range(1, call.count())
        .filter(i -> !isAbsent(call, i))
        .<@Nullable Object>mapToObj(i -> leaf(call, i))
        .toList();
  }

  /** Trino gives the keys in the order of a hash map. */
  private static Object object(Arguments call) {
    Map<String, @Nullable Object> members = new HashMap<>();
    for (int i = 2; i < call.count(); i += 2) {
      require(
          call.values().get(i - 1) instanceof String,
          "a key of a JSON object must be a string, and not null");
      if (!isAbsent(call, i)) {
        if (members.containsKey(call.text(i - 1))) {
          throw Errors.unsupported("cannot construct a JSON object with duplicate key");
        }
        members.put(call.text(i - 1), leaf(call, i));
      }
    }
    return members;
  }
}
