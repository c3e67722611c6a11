package io.lakegate.api.result;

import io.lakegate.api.type.Column;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * The rows of one query, pulled a batch at a time by one thread at a time. Whoever receives the
 * stream closes it; closing early stops the engine's work.
 */
public interface ResultStream extends AutoCloseable {
  List<Column> columns();

  /** Loads the next batch, blocking as needed. False at the end. A batch may be empty. */
  boolean next();

  /**
   * The current batch, valid until {@link #next} or {@link #close}. Its vectors follow {@link
   * #columns} by position and have the types of {@link ArrowTypes}; their names mean nothing.
   */
  VectorSchemaRoot batch();

  @Override
  void close();
}
