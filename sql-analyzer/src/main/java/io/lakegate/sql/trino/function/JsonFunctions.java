package io.lakegate.sql.trino.function;

import static io.lakegate.sql.trino.function.StringFunctions.require;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import io.lakegate.sql.tree.Arguments;
import io.lakegate.sql.value.Errors;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Trino's own JSON functions. They read no further than they must, and give null for bad JSON. */
final class JsonFunctions {
  private static final Pattern STEP =
      Pattern.compile(
          "\\.([\\p{L}\\p{Nd}_:]++)|\\[([\\p{L}\\p{Nd}_]++)\\]|\\[\"((?:[^\"\\\\]++|\\\\[\"\\\\])*+)\"\\]");

  private static final Cache<String, List<String>> PATHS =
      CacheBuilder.newBuilder()
          .maximumWeight(100_000)
          .<String, List<String>>weigher((path, steps) -> path.length() + 100)
          .build();

  private JsonFunctions() {}

  static void addTo(TrinoFunctions table) {
    table
        .scalar("json_parse(varchar) json")
        .java(
            call ->
                JsonText.readWhole(
                    call.text(0),
                    parser -> JsonText.text(JsonText.tree(parser, TreeMap::new)),
                    JsonFunctions::invalid));
    table.scalar("json_format(json) varchar").means(call -> call.argument(0));
    for (String type : List.of("varchar", "json")) {
      table
          .scalar("json_extract(" + type + ", varchar) json")
          .java(call -> at(call, JsonText::copy));
      table
          .scalar(
              "json_extract_scalar("
                  + type
                  + ", varchar) "
                  + (type.equals("json") ? "varchar" : "$1"))
          .java(call -> at(call, JsonFunctions::scalar));
      table
          .scalar("json_size(" + type + ", varchar) bigint")
          .java(call -> at(call, JsonFunctions::size));
      table
          .scalar("json_array_length(" + type + ") bigint")
          .java(call -> inArray(call, JsonFunctions::size));
      table
          .scalar("json_array_get(" + type + ", bigint) json")
          .java(call -> inArray(call, parser -> element(parser, call.integer(1))));
      for (String sought : List.of("boolean", "bigint", "double", "varchar")) {
        table
            .scalar("json_array_contains(" + type + ", " + sought + ") boolean")
            .java(call -> inArray(call, parser -> contains(parser, call.get(1))));
      }
      table
          .scalar("is_json_scalar(" + type + ") boolean")
          .java(
              call ->
                  JsonText.readWhole(
                      call.text(0),
                      parser -> parser.skipChildren().currentToken().isScalarValue(),
                      JsonFunctions::invalid));
    }
    JsonCasts.addTo(table);
  }

  private static Object invalid() {
    throw Errors.invalidArgument("Cannot convert value to JSON");
  }

  private static List<String> steps(String path) {
    List<String> steps = new ArrayList<>();
    Matcher step = STEP.matcher(path);
    for (int at = 1; !path.startsWith("$") || at < path.length(); at = step.end()) {
      require(
          path.startsWith("$") && step.region(at, path.length()).lookingAt(), "Invalid JSON path");
      steps.add(
          step.group(3) != null
              ? step.group(3).replaceAll("\\\\(.)", "$1")
              : step.group(step.group(1) != null ? 1 : 2));
    }
    return steps;
  }

  /** Reads the value at the path. A step that is a number fits both an object and an array. */
  private static @Nullable Object at(Arguments call, JsonText.Reader reader) {
    List<String> steps = PATHS.asMap().computeIfAbsent(call.text(1), JsonFunctions::steps);
    return JsonText.read(
        call.text(0),
        parser -> {
          for (String step : steps) {
            if (!enter(parser, step)) {
              return null;
            }
          }
          return reader.read(parser);
        },
        () -> null);
  }

  private static boolean enter(JsonParser parser, String step) throws IOException {
    if (!parser.currentToken().isStructStart()) {
      return false;
    }
    boolean object = parser.isExpectedStartObjectToken();
    Integer index = object ? null : Ints.tryParse(step);
    for (int i = 0; !parser.nextValue().isStructEnd(); i++) {
      if (object ? step.equals(parser.currentName()) : index != null && index == i) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }

  private static @Nullable Object scalar(JsonParser parser) throws IOException {
    return parser.currentToken().isScalarValue() && !parser.hasToken(JsonToken.VALUE_NULL)
        ? parser.getText()
        : null;
  }

  private static Object size(JsonParser parser) throws IOException {
    long size = 0;
    if (parser.currentToken().isStructStart()) {
      for (; !parser.nextValue().isStructEnd(); size++) {
        parser.skipChildren();
      }
    }
    return size;
  }

  private static @Nullable Object inArray(Arguments call, JsonText.Reader reader) {
    return JsonText.read(
        call.text(0),
        parser -> parser.isExpectedStartArrayToken() ? reader.read(parser) : null,
        () -> null);
  }

  /** A string comes without its quotes, as in Trino, although that is no JSON. */
  private static @Nullable Object element(JsonParser parser, long index) throws IOException {
    List<@Nullable Object> elements = new ArrayList<>();
    while ((index < 0 || elements.size() <= index) && parser.nextToken() != JsonToken.END_ARRAY) {
      elements.add(
          parser.currentToken().isStructStart() ? JsonText.copyTree(parser) : scalar(parser));
    }
    long at = index < 0 ? elements.size() + index : index;
    return at >= 0 && at < elements.size() ? elements.get((int) at) : null;
  }

  private static boolean contains(JsonParser parser, Object sought) throws IOException {
    if (sought instanceof Double number && !Double.isFinite(number)) {
      return false;
    }
    Object wanted = sought instanceof Long number ? BigInteger.valueOf(number) : sought;
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      Object element = JsonText.tree(parser, HashMap::new);
      if (wanted instanceof Double number
          ? element instanceof Double other && other.doubleValue() == number
          : wanted.equals(element)) {
        return true;
      }
    }
    return false;
  }
}
