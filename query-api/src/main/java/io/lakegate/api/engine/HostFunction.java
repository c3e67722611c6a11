package io.lakegate.api.engine;

import io.lakegate.api.error.GatewayException;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Functions that the embedded engine calls back for, because it has nothing that means the same.
 * DuckDB offers this as {@code lakegate_call(VARCHAR, VARCHAR...)}. Thread-safe. It is sent to the
 * engine's processes, and runs there.
 */
public interface HostFunction extends Serializable {
  /**
   * Each call must stand in {@code substr(call, 1)}. Otherwise it may write straight into an
   * operator's memory, and if DuckDB's limit is reached there, the driver aborts the process.
   */
  String SQL_NAME = "lakegate_call";

  /**
   * The engine's own function beside it, from {@code DOUBLE} to {@code BOOLEAN}. It takes the bytes
   * of a value that is about to be computed, and is true unless it fails the query for too many.
   */
  String FITS = "lakegate_fits";

  /**
   * Computes one value. Values travel as text, and may be null.
   *
   * @param key what to compute, as the rendered SQL spells it
   * @throws GatewayException for the client, when the arguments are wrong
   */
  @Nullable String call(String key, List<@Nullable String> arguments);
}
