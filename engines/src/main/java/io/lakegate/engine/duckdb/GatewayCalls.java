package io.lakegate.engine.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.table.Introspection;
import io.lakegate.lake.duckdb.worker.Callback;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves one query's {@link Introspection} calls, which need the gateway's catalogs and so cannot
 * run in DuckDB's process. A call's first argument is the query's handle.
 */
public final class GatewayCalls implements AutoCloseable {
  private final Callback<List<List<String>>, List<@Nullable String>> callback;

  /**
   * @param function gets the other arguments, unless one is null
   */
  public GatewayCalls(String handle, Function<List<String>, @Nullable String> function) {
    callback = new Callback<>(handle);
    callback.offer(calls -> calls.stream().map(function).toList());
  }

  /** In DuckDB's process: the results for a batch of rows, from one round trip. */
  static List<@Nullable String> call(List<List<@Nullable String>> rows) {
    List<List<@Nullable String>> distinct =
        rows.stream().filter(row -> !row.contains(null)).distinct().toList();
    Map<List<@Nullable String>, @Nullable String> results = new HashMap<>();
    if (!distinct.isEmpty()) {
      List<@Nullable String> values =
          new Callback<List<List<@Nullable String>>, List<@Nullable String>>(
                  requireNonNull(distinct.get(0).get(0)))
              .call(distinct.stream().map(row -> row.stream().skip(1).toList()).toList());
      for (int i = 0; i < values.size(); i++) {
        results.put(distinct.get(i), values.get(i));
      }
    }
    return rows.stream().map(results::get).toList();
  }

  @Override
  public void close() {
    callback.withdraw();
  }
}
