package io.lakegate.server.state;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.scan.ScanFilter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The stored form of filters and of lists of names. Every name in it is spelled out here, so that
 * renaming a class cannot change it. A value is its type, a colon and its text:
 *
 * <pre>{"op":"and","terms":[{"op":"eq","field":2,"value":"long:42"},{"op":"is-null","field":5}]}
 * </pre>
 */
final class StoredJson {
  private static final ObjectMapper JSON = new ObjectMapper();

  private StoredJson() {}

  static String write(ScanFilter filter) {
    return node(filter).toString();
  }

  static String write(List<String> names) {
    return JSON.valueToTree(names).toString();
  }

  static ScanFilter readFilter(String json) {
    return filter(parse(json));
  }

  static List<String> readNames(String json) {
    return parse(json).valueStream().map(JsonNode::asText).toList();
  }

  private static JsonNode parse(String json) {
    try {
      return JSON.readTree(json);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException("The state database holds damaged JSON", e);
    }
  }

  private static ObjectNode node(ScanFilter filter) {
    if (filter instanceof ScanFilter.And and) {
      return combination("and", and.terms());
    }
    if (filter instanceof ScanFilter.Or or) {
      return combination("or", or.terms());
    }
    if (filter instanceof ScanFilter.Compare compare) {
      return condition(operatorName(compare.operator()), compare)
          .put("value", text(compare.value()));
    }
    if (filter instanceof ScanFilter.In in) {
      ObjectNode node = condition("in", in);
      in.values().stream().map(StoredJson::text).forEach(node.putArray("values")::add);
      return node;
    }
    if (filter instanceof ScanFilter.StartsWith startsWith) {
      return condition("starts-with", startsWith).put("prefix", startsWith.prefix());
    }
    return filter instanceof ScanFilter.IsNull isNull
        ? condition("is-null", isNull)
        : condition("not-null", (ScanFilter.NotNull) filter);
  }

  private static ObjectNode combination(String op, List<ScanFilter> terms) {
    ObjectNode node = JSON.createObjectNode().put("op", op);
    node.putArray("terms").addAll(terms.stream().map(StoredJson::node).toList());
    return node;
  }

  private static ObjectNode condition(String op, ScanFilter.OnColumn filter) {
    return JSON.createObjectNode().put("op", op).put("field", filter.fieldId());
  }

  private static String operatorName(ScanFilter.Operator operator) {
    return switch (operator) {
      case EQ -> "eq";
      case NE -> "ne";
      case LT -> "lt";
      case LE -> "le";
      case GT -> "gt";
      case GE -> "ge";
    };
  }

  private static ScanFilter filter(JsonNode node) {
    String op = node.path("op").asText();
    int field = node.path("field").asInt();
    return switch (op) {
      case "and" -> new ScanFilter.And(terms(node));
      case "or" -> new ScanFilter.Or(terms(node));
      case "in" ->
          new ScanFilter.In(
              field, node.path("values").valueStream().map(StoredJson::value).toList());
      case "starts-with" -> new ScanFilter.StartsWith(field, node.path("prefix").asText());
      case "is-null" -> new ScanFilter.IsNull(field);
      case "not-null" -> new ScanFilter.NotNull(field);
      default -> new ScanFilter.Compare(field, operator(op), value(node.path("value")));
    };
  }

  private static List<ScanFilter> terms(JsonNode node) {
    return node.path("terms").valueStream().map(StoredJson::filter).toList();
  }

  private static ScanFilter.Operator operator(String name) {
    return Stream.of(ScanFilter.Operator.values())
        .filter(operator -> operatorName(operator).equals(name))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown stored operator " + name));
  }

  private record ValueType(String name, Class<?> javaClass, Function<String, Object> parser) {}

  private static final List<ValueType> VALUE_TYPES =
      List.of(
          new ValueType("long", Long.class, Long::valueOf),
          new ValueType("string", String.class, text -> text),
          new ValueType("boolean", Boolean.class, Boolean::valueOf),
          new ValueType("decimal", BigDecimal.class, BigDecimal::new),
          new ValueType("float", Float.class, Float::valueOf),
          new ValueType("double", Double.class, Double::valueOf),
          new ValueType("date", LocalDate.class, LocalDate::parse),
          new ValueType("time", LocalTime.class, LocalTime::parse),
          new ValueType("timestamp", LocalDateTime.class, LocalDateTime::parse),
          new ValueType("timestamptz", Instant.class, Instant::parse),
          new ValueType("uuid", UUID.class, UUID::fromString),
          new ValueType(
              "binary", ByteBuffer.class, hex -> ByteBuffer.wrap(HexFormat.of().parseHex(hex))));

  private static String text(Object value) {
    for (ValueType type : VALUE_TYPES) {
      if (type.javaClass().isInstance(value)) {
        return type.name() + ":" + (value instanceof ByteBuffer buffer ? hex(buffer) : value);
      }
    }
    throw new IllegalArgumentException("A filter cannot hold a " + value.getClass().getName());
  }

  private static String hex(ByteBuffer buffer) {
    byte[] bytes = new byte[buffer.remaining()];
    buffer.duplicate().get(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  private static Object value(JsonNode node) {
    String[] parts = node.asText().split(":", 2);
    return VALUE_TYPES.stream()
        .filter(type -> type.name().equals(parts[0]))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("Unknown stored type " + parts[0]))
        .parser()
        .apply(parts[1]);
  }
}
