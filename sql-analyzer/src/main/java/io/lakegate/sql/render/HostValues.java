package io.lakegate.sql.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.Interval;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.value.Conversions;
import io.lakegate.sql.value.Infinities;
import io.lakegate.sql.value.Json;
import io.lakegate.sql.value.Numerics;
import io.lakegate.sql.value.ValueFormatter;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * How values pass between DuckDB and {@link HostCalls}: as text, and nested ones as JSON whose
 * leaves are text. A struct is an object with the keys 1, 2 and so on, and a map an array of such.
 */
final class HostValues {
  private HostValues() {}

  /** SQL for the text of a value. */
  static String sent(String sql, DataType type) {
    return type.fields().isEmpty()
        ? leaves(sql, type)
        : "CAST(to_json(" + leaves(sql, type) + ") AS VARCHAR)";
  }

  private static String leaves(String sql, DataType type) {
    return switch (type.kind()) {
      case ARRAY ->
          isPlainList(type)
              ? "CAST(" + sql + " AS VARCHAR[])"
              : each(sql, leaves("_e", type.element()));
      case MAP -> leaves("map_entries(" + sql + ")", entries(type));
      case STRUCT ->
          struct(
              sql, fields(type, (n, field) -> "'" + n + "': " + leaves(field(n), field), "{", "}"));
      case BYTEA -> "'\\x' || hex(" + sql + ")";
      default -> "CAST(" + sql + " AS VARCHAR)";
    };
  }

  /** SQL for the value that a text stands for, where {@code $T} is its type. */
  static String received(String sql, DataType type) {
    String json = type.fields().isEmpty() ? sql : "from_json(" + sql + ", '" + shape(type) + "')";
    return "CAST(" + rebuilt(json, type) + " AS $T)";
  }

  private static String shape(DataType type) {
    return switch (type.kind()) {
      case ARRAY -> "[" + shape(type.element()) + "]";
      case MAP -> shape(entries(type));
      case STRUCT -> fields(type, (n, field) -> "\"" + n + "\":" + shape(field), "{", "}");
      default -> "\"VARCHAR\"";
    };
  }

  private static String rebuilt(String sql, DataType type) {
    return switch (type.kind()) {
      case ARRAY -> isPlainList(type) ? sql : each(sql, rebuilt("_e", type.element()));
      case MAP -> "map_from_entries(" + rebuilt(sql, entries(type)) + ")";
      case STRUCT -> struct(sql, fields(type, (n, field) -> rebuilt(field(n), field), "ROW(", ")"));
      case BYTEA -> "unhex(substr(" + sql + ", 3))";
      default -> sql;
    };
  }

  private static boolean isPlainList(DataType array) {
    return array.element().fields().isEmpty() && !array.element().is(TypeKind.BYTEA);
  }

  private static DataType entries(DataType map) {
    return DataType.array(DataType.struct(map.fields()));
  }

  private static String each(String list, String element) {
    return "list_transform(" + list + ", lambda _e: " + element + ")";
  }

  private static String struct(String sql, String made) {
    return "invoke(lambda _s: CASE WHEN _s IS NOT NULL THEN " + made + " END, " + sql + ")";
  }

  private static String field(int number) {
    return "struct_extract_at(_s, " + number + ")";
  }

  /** A text for each field, which is given with its number. */
  private static String fields(
      DataType struct, BiFunction<Integer, DataType, String> text, String open, String close) {
    return IntStream.range(0, struct.fields().size())
        .mapToObj(i -> text.apply(i + 1, struct.fields().get(i).type()))
        .collect(joining(", ", open, close));
  }

  static @Nullable Object read(@Nullable String text, DataType type, Conversions conversions) {
    if (text == null || type.kind().isString() || type.kind().isJson()) {
      return text;
    } else if (type.is(TypeKind.MAP)) {
      Map<Object, @Nullable Object> map = new LinkedHashMap<>();
      for (Object entry : (List<?>) requireNonNull(read(text, entries(type), conversions))) {
        map.put(((List<?>) entry).get(0), ((List<?>) entry).get(1));
      }
      return map;
    } else if (!type.fields().isEmpty()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Json.Member member : Json.members(text)) {
        DataType part = type.fields().get(type.is(TypeKind.ARRAY) ? 0 : values.size()).type();
        values.add(read(Json.asText(member.json()), part, conversions));
      }
      return values;
    }
    Object value =
        Infinities.parse(text, type)
            .orElseGet(
                () ->
                    conversions.parse(
                        text.contains("(BC)") ? text.replace(" (BC)", "") + " BC" : text, type));
    return value instanceof BigDecimal number && type.form() != NumericForm.QUOTIENT
        ? Numerics.isFloating(type)
            ? NumericForm.shown(number.doubleValue())
            : type.form().shown(number)
        : value;
  }

  /** The text that DuckDB turns into this value. */
  static String written(Object value, DataType type) {
    if (value instanceof Map<?, ?> map) {
      return written(
          map.entrySet().stream()
              .map(each -> Arrays.asList(each.getKey(), each.getValue()))
              .toList(),
          entries(type));
    } else if (value instanceof List<?> parts) {
      return type.is(TypeKind.STRUCT)
          ? fields(type, (n, field) -> "\"" + n + "\":" + member(parts.get(n - 1), field), "{", "}")
          : parts.stream()
              .map(part -> member(part, type.element()))
              .collect(joining(",", "[", "]"));
    } else if (value instanceof Interval span) {
      return span.months() + " months " + span.days() + " days " + span.micros() + " microseconds";
    } else if (value instanceof String || value instanceof BigDecimal) {
      return value instanceof BigDecimal decimal ? decimal.toPlainString() : (String) value;
    }
    String text = ValueFormatter.format(value, type, ZoneOffset.UTC);
    return text.endsWith(" BC") ? text.replaceFirst("^(\\S+)(.*) BC$", "$1 (BC)$2") : text;
  }

  private static String member(@Nullable Object value, DataType type) {
    return value == null
        ? "null"
        : type.fields().isEmpty() ? Json.quoted(written(value, type)) : written(value, type);
  }

  /** A type as words between blanks, none of which has a semicolon. */
  static String spelt(DataType type) {
    return "%s %d %d %s %s %d"
            .formatted(
                type.kind(),
                type.precision(),
                type.scale(),
                type.form(),
                URLEncoder.encode(type.detail(), UTF_8),
                type.fields().size())
        + type.fields().stream()
            .map(field -> " " + URLEncoder.encode(field.name(), UTF_8) + " " + spelt(field.type()))
            .collect(joining());
  }

  static DataType type(String spelt) {
    return type(List.of(spelt.split(" ", -1)).iterator());
  }

  private static DataType type(Iterator<String> words) {
    TypeKind kind = TypeKind.valueOf(words.next());
    int precision = Integer.parseInt(words.next());
    int scale = Integer.parseInt(words.next());
    NumericForm form = NumericForm.valueOf(words.next());
    String detail = URLDecoder.decode(words.next(), UTF_8);
    List<Column> fields = new ArrayList<>();
    for (int left = Integer.parseInt(words.next()); left > 0; left--) {
      fields.add(new Column(URLDecoder.decode(words.next(), UTF_8), type(words)));
    }
    return new DataType(kind, precision, scale, form, fields, detail);
  }
}
