package io.lakegate.api.result;

import io.lakegate.api.type.Column;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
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

  static long bytes(VectorSchemaRoot batch) {
    long bytes = 0;
    for (FieldVector vector : batch.getFieldVectors()) {
      bytes += vector.getBufferSize();
    }
    return bytes;
  }

  /** About the bytes of the first batch, where that is known before {@link #next}; or else 0. */
  default long heldBytes() {
    return 0;
  }

  /**
   * Throws if the user may no longer have these rows. {@link #next} asks too; this is for a reader
   * who comes back to a batch.
   */
  default void checkAccess() {}

  @Override
  void close();
}
