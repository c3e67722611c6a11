package io.lakegate.lake;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.util.JsonUtil;

/** Apache Polaris's {@code getApplicablePolicies}, written from its API. A page has one policy. */
public final class PolarisStandIn {
  /** Polaris 1.0 does not. */
  public volatile boolean listsRoute = true;

  /** The page, counted from 0, that is refused. */
  public volatile int forbiddenPage = -1;

  private record Policy(String name, String content) {}

  private final Map<List<String>, Map<String, Policy>> attached = new ConcurrentHashMap<>();

  /** To the catalog if the path is empty, and otherwise to a namespace or a table. */
  public void attach(String type, String name, String content, String... path) {
    attached
        .computeIfAbsent(List.of(path), key -> new ConcurrentHashMap<>())
        .put("system." + type, new Policy(name, content));
  }

  void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
    List<String> path =
        new ArrayList<>(List.of(request.getParameter("namespace").split("\u001f", -1)));
    path.add(request.getParameter("target-name"));
    List<ObjectNode> all = applicable(path);
    int page = Integer.parseInt(Objects.requireNonNullElse(request.getParameter("pageToken"), "0"));
    ObjectNode reply = JsonUtil.mapper().createObjectNode();
    if (page == forbiddenPage) {
      response.setStatus(HttpServletResponse.SC_FORBIDDEN);
      reply
          .putObject("error")
          .put("message", "not authorized")
          .put("type", "ForbiddenException")
          .put("code", HttpServletResponse.SC_FORBIDDEN);
    } else {
      ArrayNode policies = reply.putArray("applicable-policies");
      all.stream().skip(page).limit(1).forEach(policies::add);
      reply.put("next-page-token", page + 1 < all.size() ? Integer.toString(page + 1) : null);
    }
    response.setContentType("application/json");
    response.getWriter().print(reply);
  }

  /** Of each type, the nearest wins whole. */
  private List<ObjectNode> applicable(List<String> path) {
    Map<String, ObjectNode> nearest = new TreeMap<>();
    for (int depth = 0; depth <= path.size(); depth++) {
      boolean inherited = depth < path.size();
      attached
          .getOrDefault(path.subList(0, depth), Map.of())
          .forEach(
              (type, policy) -> {
                ObjectNode entry = JsonUtil.mapper().createObjectNode();
                entry.put("policy-type", type).put("name", policy.name()).put("version", 0);
                entry.put("inheritable", true).put("inherited", inherited);
                entry.put("content", policy.content()).putArray("namespace").add("ops");
                nearest.put(type, entry);
              });
    }
    return List.copyOf(nearest.values());
  }
}
