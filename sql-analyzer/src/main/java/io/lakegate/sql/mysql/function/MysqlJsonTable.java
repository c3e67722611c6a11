package io.lakegate.sql.mysql.function;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.mysql.value.MysqlJson;
import io.lakegate.sql.mysql.value.MysqlTimes;
import io.lakegate.sql.mysql.value.MysqlValues;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Trait;
import io.lakegate.sql.value.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The values of {@code JSON_TABLE} and {@code JSON_VALUE}, by the layout that the grammar gives.
 */
final class MysqlJsonTable {
  private static final int MAX_LAYOUTS = 1000;
  private static final Map<String, Part> LAYOUTS = new ConcurrentHashMap<>();

  private MysqlJsonTable() {}

  /** A column, or with columns of its own a source of rows. */
  private record Part(
      MysqlJsonPath path,
      Map<String, String> layout,
      String type,
      List<Integer> sizes,
      List<Part> columns) {
    static Part of(String json) {
      Map<String, String> layout = MysqlJson.fields(json);
      return new Part(
          MysqlJsonPath.parse(MysqlJson.unquoted(layout.getOrDefault("path", "$"))),
          layout,
          MysqlJson.unquoted(layout.getOrDefault("type", "\"rows\"")),
          MysqlJson.elements(layout.getOrDefault("sizes", "[]")).stream()
              .map(Integer::valueOf)
              .toList(),
          MysqlJson.elements(layout.getOrDefault("columns", "[]")).stream().map(Part::of).toList());
    }

    int number(String name) {
      return Integer.parseInt(requireNonNull(layout.get(name)));
    }

    int size(int index, int otherwise) {
      return index < sizes.size() ? sizes.get(index) : otherwise;
    }
  }

  static void addTo(MysqlFunctions table) {
    table
        .scalar("json_table rows(jsonb, text, int8) any")
        .with(Trait.NULL_AWARE)
        .means(
            call -> {
              layout(call.text(1));
              return new Expr.Unnest(call.call("_json_rows", call.arguments()));
            });
    table
        .block("_json_rows(jsonb, text, int8) text[]")
        .java(
            call -> {
              List<String> rows = new ArrayList<>();
              addRows(
                  layout(call.text(1)),
                  call.text(0),
                  Collections.nCopies((int) call.integer(2), "null"),
                  rows,
                  call.conversions().zone());
              return rows;
            });
    table
        .scalar("json_table cell(text, int8) text")
        .java(call -> Json.asText(MysqlJson.elements(call.text(0)).get((int) call.integer(1))));
    table
        .scalar("json_value(jsonb, text, text) text")
        .java(
            call ->
                cell(
                    layout(call.text(2)),
                    MysqlJsonPath.parse(call.text(1)).find(call.text(0)),
                    false,
                    call.conversions().zone()));
  }

  private static Part layout(String json) {
    if (LAYOUTS.size() > MAX_LAYOUTS) {
      LAYOUTS.clear();
    }
    return LAYOUTS.computeIfAbsent(json, Part::of);
  }

  /** Sibling sources take turns, and a row with none under it stands alone. */
  private static void addRows(
      Part source, String json, List<String> outer, List<String> rows, ZoneId zone) {
    int ordinal = 0;
    for (String found : source.path().find(json)) {
      ordinal++;
      List<String> cells = new ArrayList<>(outer);
      for (Part column : source.columns()) {
        if (column.columns().isEmpty()) {
          String text =
              column.type().equals("ordinality")
                  ? String.valueOf(ordinal)
                  : cell(column, column.path().find(found), true, zone);
          cells.set(column.number("index"), text == null ? "null" : Json.quoted(text));
        }
      }
      int before = rows.size();
      source.columns().stream()
          .filter(part -> !part.columns().isEmpty())
          .forEach(nested -> addRows(nested, found, cells, rows, zone));
      if (rows.size() == before) {
        rows.add(MysqlJson.array(cells));
      }
    }
  }

  private static @Nullable String cell(
      Part column, List<String> found, boolean ofTable, ZoneId zone) {
    if ("true".equals(column.layout().get("exists"))) {
      return found.isEmpty() ? "0" : "1";
    } else if (found.isEmpty()) {
      return fallback(column, "empty", ofTable, zone);
    } else if (found.size() > 1) {
      return column.type().equals("json")
          ? MysqlJson.array(found)
          : fallback(column, "error", ofTable, zone);
    }
    String json = found.get(0);
    if (json.equals("null")) {
      return null;
    }
    boolean nested = MysqlJson.is(json, "object") || MysqlJson.is(json, "array");
    String text =
        nested && ofTable && !column.type().equals("json")
            ? null
            : converted(column, json, ofTable, zone);
    return text == null ? fallback(column, "error", ofTable, zone) : text;
  }

  /** The default of a table's column is JSON, and that of {@code JSON_VALUE} a plain constant. */
  private static @Nullable String fallback(
      Part column, String event, boolean ofTable, ZoneId zone) {
    String choice = column.layout().get(event);
    if (choice == null) {
      return null;
    } else if (choice.equals("true")) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION,
          event.equals("empty")
              ? "No value was found at the JSON path"
              : "The value at the JSON path does not fit the type");
    }
    String text =
        converted(
            column,
            ofTable || column.type().equals("json")
                ? MysqlJson.parse(MysqlJson.unquoted(choice))
                : choice,
            ofTable,
            zone);
    if (text == null) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "Invalid default value " + choice);
    }
    return text;
  }

  /** Null for a value that the type cannot hold. */
  private static @Nullable String converted(
      Part column, String json, boolean ofTable, ZoneId zone) {
    String text = MysqlJson.unquoted(json);
    if (!ofTable
        && column.type().matches("date|datetime|time")
        && MysqlJsonValues.temporal(json, column.type().equals("time")) == null) {
      return null;
    }
    return switch (column.type()) {
      case "json" -> json;
      case "char" ->
          text.codePointCount(0, text.length()) <= column.size(0, Integer.MAX_VALUE) ? text : null;
      case "date", "datetime" -> MysqlTimes.point(text, zone) == null ? null : text;
      case "time" -> MysqlTimes.duration(text, zone) == null ? null : text;
      default ->
          number(
              column,
              column.type().endsWith("signed") || MysqlJson.is(json, "boolean")
                  ? MysqlJsonValues.whole(json)
                  : text,
              MysqlJson.is(json, "string"));
    };
  }

  private static @Nullable String number(Part column, String text, boolean quoted) {
    if (column.type().equals("double") || column.type().equals("float")) {
      return text.isEmpty() || text.matches(MysqlValues.NUMBER) ? text : null;
    } else if (column.type().equals("decimal")) {
      BigDecimal value =
          text.matches(MysqlValues.NUMBER + " *")
              ? MysqlValues.decimal(text).setScale(column.size(1, 0), RoundingMode.HALF_UP)
              : null;
      return value == null || value.precision() > column.size(0, 10) ? null : value.toPlainString();
    } else if (quoted && !text.matches(MysqlValues.INTEGER)) {
      return null;
    }
    BigInteger value = MysqlValues.decimal(text).setScale(0, RoundingMode.HALF_EVEN).toBigInteger();
    boolean fits =
        column.type().equals("signed")
            ? value.bitLength() < column.number("bits")
            : value.signum() >= 0 && value.bitLength() <= column.number("bits");
    return fits ? value.toString() : null;
  }
}
