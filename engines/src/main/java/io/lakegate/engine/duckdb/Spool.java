package io.lakegate.engine.duckdb;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.jspecify.annotations.Nullable;

/** A queue of batches in a file that has no name, so that not even a crash leaves it behind. */
final class Spool implements AutoCloseable {
  private final FileChannel file;
  private long read;
  private long written;

  Spool(Path path) throws IOException {
    file =
        FileChannel.open(
            path,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE);
  }

  /** After a failure, the batches from before it can still be taken. */
  void add(ArrowRecordBatch batch) throws IOException {
    MessageSerializer.serialize(new WriteChannel(file.position(written)), batch);
    written = file.position();
  }

  /** Null if there is none. The caller closes the batch. */
  @Nullable ArrowRecordBatch take(BufferAllocator allocator) throws IOException {
    if (read == written) {
      return null;
    }
    ArrowRecordBatch batch =
        MessageSerializer.deserializeRecordBatch(new ReadChannel(file.position(read)), allocator);
    read = file.position();
    return batch;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
