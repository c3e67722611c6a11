package io.lakegate.pipeline.explain;

import static java.util.stream.Collectors.joining;

import com.google.common.xml.XmlEscapers;
import io.lakegate.sql.value.Json;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes maps, lists, numbers and strings, indented as PostgreSQL indents its plans. */
final class Documents {
  private Documents() {}

  static String json(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> indented(scalar(entry.getKey()) + ": " + json(entry.getValue())))
          .collect(joining(",\n  ", "{\n  ", "\n}"));
    } else if (value instanceof List<?> list) {
      return list.stream()
          .map(item -> indented(json(item)))
          .collect(joining(",\n  ", "[\n  ", "\n]"));
    }
    return scalar(value);
  }

  static String yaml(Object value) {
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(
              entry ->
                  indented(
                      entry.getKey()
                          + (isNested(entry.getValue()) ? ":\n" : ": ")
                          + yaml(entry.getValue())))
          .collect(joining("\n"));
    } else if (value instanceof List<?> list) {
      return list.stream().map(item -> indented("- " + yaml(item))).collect(joining("\n"));
    }
    return scalar(value);
  }

  static String xml(Map<String, Object> query) {
    return "<explain xmlns=\"http://www.postgresql.org/2009/explain\">"
        + indented("\n" + element("Query", query))
        + "\n</explain>";
  }

  private static String element(String label, Object value) {
    String content;
    if (value instanceof Map<?, ?> map) {
      content =
          children(
              map.entrySet().stream()
                  .map(each -> element(each.getKey().toString(), each.getValue())));
    } else if (value instanceof List<?> plans) {
      content = children(plans.stream().map(plan -> element("Plan", plan)));
    } else {
      content = XmlEscapers.xmlAttributeEscaper().escape(value.toString());
    }
    String name = label.replace(' ', '-');
    return "<" + name + ">" + content + "</" + name + ">";
  }

  private static String children(Stream<String> elements) {
    return indented(elements.collect(joining("\n", "\n", ""))) + "\n";
  }

  private static boolean isNested(Object value) {
    return value instanceof Map<?, ?> || value instanceof List<?>;
  }

  /** All lines but the first. */
  private static String indented(String text) {
    return text.replace("\n", "\n  ");
  }

  private static String scalar(Object value) {
    return value instanceof String text ? Json.quoted(text) : value.toString();
  }
}
