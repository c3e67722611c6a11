package io.lakegate.server.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.javalin.http.HttpStatus;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the OpenAPI 3.1 document of a list of routes. */
final class OpenApi {
  private static final Pattern PATH_PARAMETER = Pattern.compile("[{<](\\w+)[}>]");

  private final Schemas schemas = new Schemas();

  private OpenApi() {}

  static ObjectNode describe(List<ApiRoute> routes, String release) {
    return new OpenApi().document(routes, release);
  }

  private ObjectNode document(List<ApiRoute> routes, String release) {
    ObjectNode document = JsonNodeFactory.instance.objectNode().put("openapi", "3.1.0");
    document
        .putObject("info")
        .put("title", "Lakegate admin API")
        .put("version", release)
        .put("description", "`x-role` gives the least role that may call an operation.");
    ObjectNode paths = document.putObject("paths");
    for (ApiRoute route : routes) {
      ObjectNode item =
          paths.withObjectProperty(PATH_PARAMETER.matcher(route.path).replaceAll("{$1}"));
      for (String upperCase : route.methods) {
        String method = upperCase.toLowerCase(Locale.ROOT);
        describe(route, method, item.putObject(method));
      }
    }
    ObjectNode components = document.putObject("components");
    components.set("schemas", schemas.definitions());
    ObjectNode schemes = components.putObject("securitySchemes");
    schemes.putObject("basic").put("type", "http").put("scheme", "basic");
    schemes.putObject("bearer").put("type", "http").put("scheme", "bearer");
    schemes
        .putObject("cookie")
        .put("type", "apiKey")
        .put("in", "cookie")
        .put("name", HttpAuthenticator.COOKIE)
        .put(
            "description",
            "A request that changes anything also needs " + HttpAuthenticator.CSRF_HEADER);
    return document;
  }

  private void describe(ApiRoute route, String method, ObjectNode operation) {
    String local = route.path.replaceFirst("^/(api/v1/)?", "");
    operation
        .put("operationId", method + camelCase(local))
        .put("summary", route.summary)
        .put("x-role", route.clearance.label());
    operation
        .putArray("tags")
        .add(route.path.startsWith("/api/") ? local.split("/", 2)[0] : "server");
    ArrayNode security = operation.putArray("security");
    if (route.clearance != AccessLevel.OPEN) {
      List.of("basic", "bearer", "cookie").forEach(name -> security.addObject().putArray(name));
    }
    parameters(route, operation.putArray("parameters"));
    if (route.request != null && !method.equals("get") && !method.equals("delete")) {
      content(operation.putObject("requestBody"), "application/json")
          .set("schema", schemas.of(route.request));
    }
    responses(route.response, operation.putObject("responses"));
  }

  private void parameters(ApiRoute route, ArrayNode list) {
    PATH_PARAMETER
        .matcher(route.path)
        .results()
        .forEach(
            match ->
                list.addObject()
                    .put("name", match.group(1))
                    .put("in", "path")
                    .put("required", true)
                    .set("schema", schemas.of(String.class)));
    for (ApiRoute.Parameter parameter : route.parameters) {
      list.addObject()
          .put("name", parameter.name())
          .put("in", parameter.place())
          .put("description", parameter.description())
          .set("schema", schemas.of(parameter.type()));
    }
  }

  private void responses(ApiRoute.Response response, ObjectNode responses) {
    ObjectNode success =
        responses
            .putObject("" + response.status())
            .put("description", HttpStatus.forStatus(response.status()).getMessage());
    String mediaType = response.mediaType();
    Class<?> type = response.type();
    if (mediaType != null) {
      ObjectNode body = content(success, mediaType);
      if (type != null) {
        body.set(
            "schema",
            switch (response.form()) {
              case SINGLE -> schemas.of(type);
              case LIST -> schemas.listOf(type);
              case PAGE -> schemas.pageOf(type);
            });
      }
    }
    content(responses.putObject("default").put("description", "A problem"), Problem.MEDIA_TYPE)
        .set("schema", schemas.of(Problem.ProblemDocument.class));
  }

  private static ObjectNode content(ObjectNode holder, String mediaType) {
    return holder.putObject("content").putObject(mediaType);
  }

  private static String camelCase(String path) {
    return Stream.of(PATH_PARAMETER.matcher(path).replaceAll("by-$1").split("[^A-Za-z0-9]+"))
        .filter(word -> !word.isEmpty())
        .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
        .collect(Collectors.joining());
  }
}
