package io.lakegate.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ResultStream;
import io.lakegate.api.session.Notice;
import io.lakegate.api.type.Column;
import io.lakegate.pipeline.endpoint.Client;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/**
 * Ends a result at the user's row limit, and says so if there were more rows. It counts what leaves
 * the engine, so no way of writing a query gets around it.
 */
final class LimitedRows implements ResultStream {
  private final ResultStream rows;
  private final long limit;
  private final Client client;
  private final QueryRecord record;
  private long delivered;

  /** The start of the batch in which the limit fell. */
  private @Nullable VectorSchemaRoot lastBatch;

  private boolean closed;

  private LimitedRows(ResultStream rows, long limit, Client client, QueryRecord record) {
    this.rows = rows;
    this.limit = limit;
    this.client = client;
    this.record = record;
  }

  static ResultStream of(ResultStream rows, Client client, QueryRecord record) {
    long limit = client.guards().config().cost().maxRows();
    return limit == Long.MAX_VALUE ? rows : new LimitedRows(rows, limit, client, record);
  }

  @Override
  public List<Column> columns() {
    return rows.columns();
  }

  @Override
  public boolean next() {
    if (closed) {
      return false;
    } else if (lastBatch != null) {
      return cut();
    } else if (!rows.next()) {
      return false;
    }
    int count = rows.batch().getRowCount();
    if (count > limit - delivered) {
      count = (int) (limit - delivered);
      if (count == 0) {
        return cut();
      }
      lastBatch = rows.batch().slice(0, count);
    }
    delivered += count;
    return true;
  }

  private boolean cut() {
    close();
    String message =
        "the result was cut at the limit of %d %s; the query has more"
            .formatted(limit, limit == 1 ? "row" : "rows");
    record.cut(message);
    if (!client.tell(new Notice(Notice.Kind.RESULT_CUT, message, null))) {
      throw new GatewayException(ErrorCode.LIMIT_EXCEEDED, message)
          .withHint("Add a filter or a LIMIT, or aggregate.");
    }
    return false;
  }

  @Override
  public VectorSchemaRoot batch() {
    return lastBatch == null ? rows.batch() : lastBatch;
  }

  @Override
  public long heldBytes() {
    return rows.heldBytes();
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      if (lastBatch != null) {
        lastBatch.close();
      }
      rows.close();
    }
  }
}
