package io.lakegate.server.http;

import jakarta.servlet.Servlet;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A route, declared once for both the server and the OpenAPI document:
 *
 * <pre>{@code
 * ApiRoute.post("/api/v1/things/{id}/rename", Clearance.ADMIN, "Rename a thing")
 *     .accepts(Rename.class)
 *     .returns(Thing.class, call -> rename(call.path("id"), call.body(Rename.class)))
 * }</pre>
 *
 * A handler refuses by throwing a {@link Problem} or a {@code GatewayException}.
 */
public final class ApiRoute {
  /** No route takes more. */
  public static final int MAX_BODY = 64 << 20;

  private static final int DEFAULT_BODY = 2 << 20;
  private static final String JSON = "application/json";

  final List<String> methods;
  final String path;
  final AccessLevel clearance;
  final String summary;
  final List<Parameter> parameters;
  final @Nullable Class<?> request;
  final int bodyLimit;
  final Response response;
  final Target target;

  /** A value in the query string or a header. */
  record Parameter(String place, String name, Class<?> type, String description) {}

  enum Form {
    SINGLE,
    LIST,
    PAGE
  }

  /** Has no type when the handler writes the body, and no media type when there is no body. */
  record Response(int status, @Nullable String mediaType, @Nullable Class<?> type, Form form) {}

  sealed interface Target {}

  record Handler(Consumer<ApiCall> action) implements Target {}

  record Mount(Servlet servlet) implements Target {}

  private ApiRoute(Draft draft, List<String> methods, Response response, Target target) {
    this.methods = methods;
    this.path = draft.path;
    this.clearance = draft.clearance;
    this.summary = draft.summary;
    this.parameters = List.copyOf(draft.parameters);
    this.request = draft.request;
    this.bodyLimit = draft.bodyLimit;
    this.response = response;
    this.target = target;
  }

  public static Draft get(String path, AccessLevel clearance, String summary) {
    return new Draft("GET", path, clearance, summary);
  }

  public static Draft post(String path, AccessLevel clearance, String summary) {
    return new Draft("POST", path, clearance, summary);
  }

  public static Draft put(String path, AccessLevel clearance, String summary) {
    return new Draft("PUT", path, clearance, summary);
  }

  public static Draft delete(String path, AccessLevel clearance, String summary) {
    return new Draft("DELETE", path, clearance, summary);
  }

  /** A route that still lacks its response. */
  public static final class Draft {
    private final String method;
    private final String path;
    private final AccessLevel clearance;
    private final String summary;
    private final List<Parameter> parameters = new ArrayList<>();
    private @Nullable Class<?> request;
    private int bodyLimit = DEFAULT_BODY;
    private int status = 200;

    private Draft(String method, String path, AccessLevel clearance, String summary) {
      this.method = method;
      this.path = path;
      this.clearance = clearance;
      this.summary = summary;
    }

    /** Declares a query parameter. A request with one that is not declared is refused. */
    public Draft query(String name, Class<?> type, String description) {
      parameters.add(new Parameter("query", name, type, description));
      return this;
    }

    public Draft header(String name, String description) {
      parameters.add(new Parameter("header", name, String.class, description));
      return this;
    }

    /** Declares the JSON body: a record, or {@code JsonNode} for any. */
    public Draft accepts(Class<?> type) {
      request = type;
      return this;
    }

    public Draft bodyLimit(int bytes) {
      bodyLimit = Math.min(bytes, MAX_BODY);
      return this;
    }

    public Draft status(int code) {
      status = code;
      return this;
    }

    public <T> ApiRoute returns(Class<T> type, Function<ApiCall, T> handler) {
      return json(type, Form.SINGLE, handler);
    }

    /** For a list that is always short. */
    public <T> ApiRoute returnsList(Class<T> type, Function<ApiCall, List<T>> handler) {
      return json(type, Form.LIST, handler);
    }

    /** The handler makes its page with one of {@link ApiCall}'s {@code page} methods. */
    public <T> ApiRoute returnsPage(Class<T> type, Function<ApiCall, Page<T>> handler) {
      query(
          "limit",
          Integer.class,
          "The most items to return: %d by default, and up to %d"
              .formatted(ApiCall.DEFAULT_LIMIT, ApiCall.MAX_LIMIT));
      query("cursor", String.class, "The `next` of the previous page");
      return json(type, Form.PAGE, handler);
    }

    public ApiRoute returnsNothing(Consumer<ApiCall> handler) {
      return handled(new Response(204, null, null, Form.SINGLE), handler);
    }

    /** The handler writes the body through {@link ApiCall#context}. */
    public ApiRoute writes(String mediaType, Consumer<ApiCall> handler) {
      return handled(new Response(status, mediaType, null, Form.SINGLE), handler);
    }

    /**
     * Gives a servlet, which may be asynchronous, every GET, POST and DELETE under the fixed start
     * of the path. {@link ApiCall#identityOf} tells it who calls.
     */
    public ApiRoute servedBy(Servlet servlet) {
      return new ApiRoute(
          this,
          List.of("GET", "POST", "DELETE"),
          new Response(status, JSON, null, Form.SINGLE),
          new Mount(servlet));
    }

    private ApiRoute json(Class<?> type, Form form, Function<ApiCall, ?> handler) {
      return handled(
          new Response(status, JSON, type, form),
          call -> call.context().result(Json.bytes(handler.apply(call))));
    }

    private ApiRoute handled(Response response, Consumer<ApiCall> handler) {
      return new ApiRoute(this, List.of(method), response, new Handler(handler));
    }
  }
}
