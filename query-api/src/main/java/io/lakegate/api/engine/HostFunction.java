package io.lakegate.api.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Functions that an engine in this process calls back for, because it has nothing that means the
 * same. DuckDB offers this as {@code lakegate_call(VARCHAR, VARCHAR...)}. Thread-safe.
 */
public interface HostFunction {
  String SQL_NAME = "lakegate_call";

  /**
   * Computes one value. Values travel as text, and may be null.
   *
   * @param key what to compute, as the rendered SQL spells it
   * @throws GatewayException for the client, when the arguments are wrong
   */
  @Nullable String call(String key, List<@Nullable String> arguments);
}
