package io.lakegate.wire.flight;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.session.PreparedQuery;
import io.lakegate.api.session.Weights;
import io.lakegate.api.type.Column;
import java.util.List;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * A statement that is ready to run, once for each row of parameters.
 *
 * @param query null for a statement with nothing in it
 */
record BoundQuery(@Nullable PreparedQuery query, List<List<@Nullable Object>> parameterRows) {
  static final BoundQuery EMPTY = new BoundQuery(null, List.of());

  List<Column> columns() {
    return query == null ? List.of() : query.columns();
  }

  long weight() {
    return (query == null ? 0 : query.statement().weight()) + Weights.ofValues(parameterRows);
  }

  /** Runs it, as one transaction, and drops any result. Returns the number of rows written. */
  long update(SessionCall work) {
    if (parameterRows.size() < 2) {
      return run(work, batch -> {});
    }
    // It keeps the turn throughout, so that no other call's statement becomes part of it.
    return work.run(
        session -> {
          session.beginImplicitTransaction();
          long written = run(work, batch -> {});
          session.endImplicitTransaction();
          return written;
        });
  }

  /** Passes on each batch of the result, which is valid until the receiver returns. */
  long run(SessionCall work, Consumer<VectorSchemaRoot> receiver) {
    long written = 0;
    for (int row = 0; query != null && row < parameterRows.size(); row++) {
      try {
        written += runOnce(work, query, parameterRows.get(row), receiver);
      } catch (GatewayException e) {
        throw row == 0 || !columns().isEmpty() ? e : partWayThrough(e, row);
      }
    }
    return written;
  }

  private static long runOnce(
      SessionCall work,
      PreparedQuery query,
      List<@Nullable Object> parameters,
      Consumer<VectorSchemaRoot> receiver) {
    Outcome outcome = work.run(session -> session.execute(query, parameters));
    if (outcome instanceof Outcome.Rows rows) {
      try (ResultStream stream = rows.stream()) {
        while (work.run(session -> stream.next())) {
          receiver.accept(stream.batch());
        }
      }
    }
    return outcome instanceof Outcome.Done done ? done.rows().orElse(0) : 0;
  }

  private static GatewayException partWayThrough(GatewayException failure, int row) {
    return failure.withHint("This was row %d of the parameters.".formatted(row + 1));
  }
}
