package io.lakegate.lake.duckdb.worker;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Names a function that stays in the gateway, and that code in a worker can call. A worker makes
 * one such call at a time.
 */
public record Callback<A, R>(String name) implements Serializable {
  private static final Map<String, Function<Object, ?>> OFFERED = new ConcurrentHashMap<>();

  /** In a worker, the way back. */
  private static final CompletableFuture<Link> GATEWAY = new CompletableFuture<>();

  /** In the gateway: answers calls with this function, until {@link #withdraw}. */
  @SuppressWarnings("unchecked") // Only call(A) makes its arguments.
  public void offer(Function<A, R> function) {
    OFFERED.put(name, argument -> function.apply((A) argument));
  }

  public void withdraw() {
    OFFERED.remove(name);
  }

  /**
   * In a worker: calls the function.
   *
   * @throws GatewayException as the function did
   */
  @SuppressWarnings("unchecked") // The function returns an R.
  public R call(A argument) {
    Link link = GATEWAY.join();
    synchronized (link) {
      try {
        link.writeText(name);
        link.writeObject(argument);
        link.flush();
        if (link.readTag() == Link.Tag.FAILED) {
          throw new GatewayException(ErrorCode.valueOf(link.readText()), link.readText());
        }
        return (R) link.readObject();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  static void callThrough(Link link) {
    GATEWAY.complete(link);
  }

  /** In the gateway: answers a worker's calls until it is gone. */
  public static void answer(Link link) throws IOException {
    while (link.isOpen()) {
      Function<Object, ?> function = OFFERED.get(link.readText());
      Object argument = link.readObject();
      try {
        Object result = apply(function, argument);
        link.writeTag(Link.Tag.VALUE);
        link.writeObject(result);
      } catch (GatewayException e) {
        link.writeTag(Link.Tag.FAILED);
        link.writeText(e.code().name());
        link.writeText(e.getMessage());
      }
      link.flush();
    }
  }

  private static Object apply(@Nullable Function<Object, ?> function, Object argument) {
    if (function == null) {
      throw new GatewayException(ErrorCode.QUERY_CANCELED, "the query has ended");
    }
    try {
      return function.apply(argument);
    } catch (GatewayException e) {
      throw e;
    } catch (RuntimeException e) {
      LoggerFactory.getLogger(Callback.class).error("A function that DuckDB called has failed", e);
      throw new GatewayException(ErrorCode.INTERNAL_ERROR, "the server's log has the cause");
    }
  }
}
