package io.lakegate.server.admin;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.http.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One difference between two versions of the rules or of the policies.
 *
 * @param name a rule's name or a policy's scope; null when the change is in the rules' order
 */
record Change(
    Kind kind, @Nullable String name, @Nullable JsonNode before, @Nullable JsonNode after) {

  enum Kind {
    ADDED,
    REMOVED,
    CHANGED,
    REORDERED
  }

  static List<Change> between(JsonNode before, JsonNode after) {
    Map<String, JsonNode> old = byName(before);
    Map<String, JsonNode> now = byName(after);
    List<Change> changes = new ArrayList<>();
    old.forEach(
        (name, value) -> {
          if (!now.containsKey(name)) {
            changes.add(new Change(Kind.REMOVED, name, value, null));
          }
        });
    now.forEach(
        (name, value) -> {
          JsonNode was = old.get(name);
          if (!value.equals(was)) {
            changes.add(new Change(was == null ? Kind.ADDED : Kind.CHANGED, name, was, value));
          }
        });
    List<String> oldOrder = old.keySet().stream().filter(now::containsKey).toList();
    List<String> newOrder = now.keySet().stream().filter(old::containsKey).toList();
    if (after.isArray() && !oldOrder.equals(newOrder)) {
      changes.add(new Change(Kind.REORDERED, null, Json.tree(oldOrder), Json.tree(newOrder)));
    }
    return changes;
  }

  private static Map<String, JsonNode> byName(JsonNode document) {
    Map<String, JsonNode> entries = new LinkedHashMap<>();
    if (document.isArray()) {
      document.forEach(rule -> entries.put(rule.path("name").asText(), rule));
    } else {
      document.properties().forEach(scope -> entries.put(scope.getKey(), scope.getValue()));
    }
    return entries;
  }
}
