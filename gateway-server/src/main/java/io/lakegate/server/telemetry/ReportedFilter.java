package io.lakegate.server.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.value.Conversions;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads the filter of one scan report, whose values Iceberg has usually replaced by descriptions.
 */
final class ReportedFilter {
  private static final Map<String, Operator> OPERATORS =
      Map.of(
          "eq",
          Operator.EQ,
          "lt",
          Operator.LT,
          "lt-eq",
          Operator.LE,
          "gt",
          Operator.GT,
          "gt-eq",
          Operator.GE);
  private static final Pattern RECENT =
      Pattern.compile(
          "\\((?:date|timestamp)-(?:today|about-now|(\\d{1,4})-(day|hour)s-(ago|from-now))\\)");
  private static final Pattern HIDDEN =
      Pattern.compile(
          "\\((?:date|time|timestamp|hash-\\p{XDigit}+|-?\\d+-digit-\\w+)\\)|\\.\\.\\. \\(.*hidden.*");

  private final TableSchema schema;
  private final SampleValues.Picker standIns;
  private final Instant now;
  private final Set<Integer> columns = new TreeSet<>();

  ReportedFilter(TableSchema schema, SampleValues.Picker standIns, Instant now) {
    this.schema = schema;
    this.standIns = standIns;
    this.now = now;
  }

  /** Those that the filter named. */
  Set<Integer> columns() {
    return columns;
  }

  ScanFilter read(JsonNode node) {
    String type = node.path("type").asText();
    if (type.equals("and") || type.equals("or")) {
      List<ScanFilter> sides = List.of(read(node.path("left")), read(node.path("right")));
      return type.equals("and") ? ScanFilter.and(sides) : ScanFilter.or(sides);
    } else if (type.equals("not")) {
      read(node.path("child"));
      return ScanFilter.ALL;
    }
    JsonNode term = node.path("term");
    String name = term.isObject() ? term.path("term").asText() : term.asText();
    Optional<TableColumn> column =
        schema
            .column(name)
            .or(
                () ->
                    schema.columns().stream()
                        .filter(each -> each.name().equalsIgnoreCase(name))
                        .findFirst());
    column.ifPresent(each -> columns.add(each.id()));
    return column.isEmpty() || term.has("transform")
        ? ScanFilter.ALL
        : condition(type, column.get(), node);
  }

  private ScanFilter condition(String type, TableColumn column, JsonNode node) {
    Operator operator = OPERATORS.get(type);
    if (operator != null) {
      String text = node.path("value").asText();
      return value(column, text, operator, 0)
          .map(value -> compare(column.id(), operator, value, text))
          .orElse(ScanFilter.ALL);
    } else if (type.equals("in")) {
      List<Object> values = new ArrayList<>();
      for (JsonNode each : node.path("values")) {
        value(column, each.asText(), Operator.EQ, values.size()).ifPresent(values::add);
      }
      return values.isEmpty()
          ? ScanFilter.ALL
          : new ScanFilter.In(column.id(), values.stream().distinct().toList());
    } else if (type.equals("starts-with") && column.type().kind().isString()) {
      return value(column, node.path("value").asText(), Operator.EQ, 0)
          .<ScanFilter>map(prefix -> new ScanFilter.StartsWith(column.id(), (String) prefix))
          .orElse(ScanFilter.ALL);
    }
    // Spark adds "not null" for every column that it compares or joins on, which tells nothing.
    return type.equals("is-null") ? new ScanFilter.IsNull(column.id()) : ScanFilter.ALL;
  }

  /** Rounding can make both ends of a short range the same, which must not leave it empty. */
  private static ScanFilter compare(int fieldId, Operator operator, Object value, String text) {
    boolean rough = RECENT.matcher(text).matches() && !(value instanceof LocalDate);
    Operator kept = operator;
    if (rough || HIDDEN.matcher(text).matches()) {
      kept =
          operator == Operator.LT ? Operator.LE : operator == Operator.GT ? Operator.GE : operator;
    }
    return new ScanFilter.Compare(fieldId, kept, value);
  }

  private Optional<Object> value(TableColumn column, String text, Operator operator, int index) {
    Matcher recent = RECENT.matcher(text);
    if (recent.matches()) {
      long count = recent.group(1) == null ? 0 : Long.parseLong(recent.group(1));
      ChronoUnit unit = "hour".equals(recent.group(2)) ? ChronoUnit.HOURS : ChronoUnit.DAYS;
      return time(
          now.plus("ago".equals(recent.group(3)) ? -count : count, unit), column.type().kind());
    } else if (HIDDEN.matcher(text).matches()) {
      return standIns.pick(column, text, operator, index);
    }
    try {
      return Optional.of(new Conversions(ZoneOffset.UTC, () -> now).parse(text, column.type()))
          .filter(value -> isFilterValue(value, column.type().kind()));
    } catch (GatewayException e) {
      return Optional.empty();
    }
  }

  private static boolean isFilterValue(Object value, TypeKind kind) {
    return switch (kind) {
      case ARRAY, STRUCT, MAP, INTERVAL, UNKNOWN, JSON, JSONB, BYTEA -> false;
      default -> !(value instanceof Number number && Double.isNaN(number.doubleValue()));
    };
  }

  private static Optional<Object> time(Instant time, TypeKind kind) {
    Instant at = time.truncatedTo(ChronoUnit.SECONDS);
    return switch (kind) {
      case DATE -> Optional.of(LocalDate.ofInstant(at, ZoneOffset.UTC));
      case TIMESTAMP -> Optional.of(LocalDateTime.ofInstant(at, ZoneOffset.UTC));
      case TIMESTAMPTZ -> Optional.of(at);
      default -> Optional.empty();
    };
  }
}
