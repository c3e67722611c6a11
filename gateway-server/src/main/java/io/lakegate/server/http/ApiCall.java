package io.lakegate.server.http;

import io.javalin.http.Context;
import io.lakegate.api.access.Identity;
import jakarta.servlet.ServletRequest;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** One request, as a handler sees it. Whatever cannot be read is refused with a {@link Problem}. */
public final class ApiCall {
  static final String IDENTITY = Identity.class.getName();
  static final int DEFAULT_LIMIT = 100;
  static final int MAX_LIMIT = 1000;

  private final Context context;
  private final int bodyLimit;

  ApiCall(Context context, int bodyLimit) {
    this.context = context;
    this.bodyLimit = bodyLimit;
  }

  /** Not on an open route. */
  public Identity identity() {
    return identityOf(context.req());
  }

  /** For a mounted servlet, which only sees requests that have been authenticated. */
  public static Identity identityOf(ServletRequest request) {
    return (Identity) Objects.requireNonNull(request.getAttribute(IDENTITY));
  }

  /** For headers, and for a route that writes its own response. */
  public Context context() {
    return context;
  }

  public String path(String name) {
    return context.pathParam(name);
  }

  /** An empty value counts as none. */
  public Optional<String> query(String name) {
    return Optional.ofNullable(context.queryParam(name)).filter(value -> !value.isEmpty());
  }

  public boolean flag(String name) {
    String value = query(name).orElse("false");
    if (!value.matches("true|false")) {
      throw Problem.badRequest(name + " must be true or false.");
    }
    return value.equals("true");
  }

  public long number(String name, long fallback, long min, long max) {
    String text = query(name).orElse(null);
    if (text == null) {
      return fallback;
    } else if (!text.matches("\\d{1,18}")
        || Long.parseLong(text) < min
        || Long.parseLong(text) > max) {
      throw Problem.badRequest(
          "%s must be a whole number from %d to %d.".formatted(name, min, max));
    }
    return Long.parseLong(text);
  }

  public <E extends Enum<E>> Optional<E> choice(String name, Class<E> type) {
    List<String> labels = labelsOf(type);
    return query(name)
        .map(
            text -> {
              int index = labels.indexOf(text.toLowerCase(Locale.ROOT));
              if (index < 0) {
                throw Problem.badRequest(name + " must be one of: " + String.join(", ", labels));
              }
              return type.getEnumConstants()[index];
            });
  }

  public Optional<Instant> time(String name) {
    try {
      // An offset's plus sign arrives as a space unless the client has escaped it.
      Optional<OffsetDateTime> time =
          query(name).map(text -> OffsetDateTime.parse(text.replace(' ', '+')));
      if (time.isEmpty() || (time.get().getYear() > 0 && time.get().getYear() < 10_000)) {
        return time.map(OffsetDateTime::toInstant);
      }
    } catch (DateTimeParseException e) {
      throw notATime(name);
    }
    throw notATime(name);
  }

  public <T> T body(Class<T> type) {
    return Json.request(bytes(), type);
  }

  public byte[] bytes() {
    try {
      byte[] body = context.bodyInputStream().readNBytes(bodyLimit + 1);
      if (body.length > bodyLimit) {
        throw tooLarge(bodyLimit);
      }
      return body;
    } catch (IOException e) {
      throw Problem.badRequest("The body ended early.");
    }
  }

  public int limit() {
    return (int) number("limit", DEFAULT_LIMIT, 1, MAX_LIMIT);
  }

  /** The requested page of a whole list. */
  public <T> Page<T> page(List<T> all) {
    int from = (int) Math.min(cursor().orElse(0L), all.size());
    int to = Math.min(from + limit(), all.size());
    return new Page<>(all.subList(from, to), to < all.size() ? "" + to : null, all.size());
  }

  /**
   * The requested page of a log, in which new entries do not shift the later pages.
   *
   * @param below gives the entries under a position, in descending order of position
   */
  public <E, T> Page<T> page(
      Function<Long, Stream<E>> below, ToLongFunction<E> position, Function<E, T> shown) {
    int limit = limit();
    try (Stream<E> entries = below.apply(cursor().orElse(Long.MAX_VALUE))) {
      List<E> found = entries.limit(limit + 1L).toList();
      String next = found.size() > limit ? "" + position.applyAsLong(found.get(limit - 1)) : null;
      return new Page<>(found.stream().limit(limit).map(shown).toList(), next, null);
    }
  }

  private Optional<Long> cursor() {
    Optional<String> cursor = query("cursor");
    if (cursor.isPresent() && !cursor.get().matches("\\d{1,18}")) {
      throw Problem.badRequest("cursor must be the \"next\" of an earlier page.");
    }
    return cursor.map(Long::valueOf);
  }

  static List<String> labelsOf(Class<?> enumType) {
    return Stream.of(enumType.getEnumConstants())
        .map(constant -> ((Enum<?>) constant).name().toLowerCase(Locale.ROOT))
        .toList();
  }

  static Problem tooLarge(int limit) {
    return new Problem(413, "This route takes a body of up to " + limit + " bytes.");
  }

  private static Problem notATime(String name) {
    return Problem.badRequest(name + " must be a time such as 2026-01-31T09:00:00Z.");
  }
}
