package io.lakegate.server.config;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/** A part of the file as plain maps, lists and values, with its variables filled in. */
final class PlainValues {
  private PlainValues() {}

  /** A value that JSON would write otherwise, such as {@code 007}, stays text. */
  static @Nullable Object of(Node node, ConfigSource source) {
    if (node instanceof MappingNode mapping) {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      for (NodeTuple entry : mapping.getValue()) {
        entries.put(((ScalarNode) entry.getKeyNode()).getValue(), of(entry.getValueNode(), source));
      }
      return entries;
    } else if (node instanceof SequenceNode list) {
      return list.getValue().stream().map(item -> of(item, source)).toList();
    } else if (node.getTag().equals(Tag.NULL)) {
      return null;
    }
    String text = source.valueOf((ScalarNode) node);
    if (node.getTag().equals(Tag.BOOL) && text.matches("true|false")) {
      return Boolean.valueOf(text);
    }
    return node.getTag().equals(Tag.INT) && text.matches("0|[1-9]\\d{0,8}")
        ? Integer.valueOf(text)
        : text;
  }
}
