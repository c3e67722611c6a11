package io.lakegate.api.result;

import io.lakegate.api.type.Column;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * Shows another stream's batches unchanged. Subclasses act when it moves on, and when it closes.
 */
public abstract class ForwardingStream implements ResultStream {
  protected final ResultStream rows;

  protected ForwardingStream(ResultStream rows) {
    this.rows = rows;
  }

  @Override
  public final List<Column> columns() {
    return rows.columns();
  }

  @Override
  public final VectorSchemaRoot batch() {
    return rows.batch();
  }

  @Override
  public long heldBytes() {
    return rows.heldBytes();
  }
}
