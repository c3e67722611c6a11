package io.lakegate.pipeline.cache;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.result.ResultStream;
import io.lakegate.api.type.Column;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * A whole result, copied to the heap. Each reader gets vectors of its own, so nothing that one does
 * to them reaches another, and an eviction need not wait for readers.
 */
record StoredResult(List<Column> columns, List<Batch> batches) {
  long bytes() {
    return batches.stream().mapToLong(Batch::bytes).sum();
  }

  ResultStream read(BufferAllocator allocator) {
    return new Replay(columns, batches, allocator);
  }

  /**
   * One batch's buffers, end to end in {@code body}, each starting at a multiple of eight.
   *
   * @param lengths of the buffers, in Arrow's order
   */
  record Batch(
      Schema schema, int rows, List<ArrowFieldNode> nodes, List<Long> lengths, ByteBuffer body) {
    private static final int BYTES_PER_BUFFER = 50;

    static Batch copyOf(VectorSchemaRoot root) {
      try (ArrowRecordBatch batch = new VectorUnloader(root).getRecordBatch()) {
        List<Long> lengths = batch.getBuffers().stream().map(ArrowBuf::readableBytes).toList();
        byte[] body = new byte[Math.toIntExact(lengths.stream().mapToLong(Batch::padded).sum())];
        int start = 0;
        for (ArrowBuf buffer : batch.getBuffers()) {
          buffer.getBytes(buffer.readerIndex(), body, start, (int) buffer.readableBytes());
          start += (int) padded(buffer.readableBytes());
        }
        return new Batch(
            root.getSchema(), batch.getLength(), batch.getNodes(), lengths, ByteBuffer.wrap(body));
      }
    }

    private static long padded(long length) {
      return (length + 7) & ~7L;
    }

    long bytes() {
      return body.capacity() + (long) BYTES_PER_BUFFER * (lengths.size() + 1);
    }

    private void loadInto(VectorSchemaRoot root, BufferAllocator allocator) {
      try (ArrowBuf copy = allocator.buffer(body.capacity())) {
        copy.setBytes(0, body.duplicate());
        List<ArrowBuf> buffers = new ArrayList<>(lengths.size());
        long start = 0;
        for (long length : lengths) {
          buffers.add(copy.slice(start, length));
          start += padded(length);
        }
        try (ArrowRecordBatch batch = new ArrowRecordBatch(rows, nodes, buffers)) {
          new VectorLoader(root).load(batch);
        }
      }
    }
  }

  private static final class Replay implements ResultStream {
    private final List<Column> columns;
    private final Iterator<Batch> batches;
    private final long firstBytes;
    private final BufferAllocator allocator;
    private @Nullable VectorSchemaRoot root;

    Replay(List<Column> columns, List<Batch> batches, BufferAllocator allocator) {
      this.firstBytes = batches.isEmpty() ? 0 : batches.get(0).bytes();
      this.columns = columns;
      this.batches = batches.iterator();
      this.allocator = allocator;
    }

    @Override
    public List<Column> columns() {
      return columns;
    }

    @Override
    public boolean next() {
      if (!batches.hasNext()) {
        return false;
      }
      Batch batch = batches.next();
      if (root == null) {
        root = VectorSchemaRoot.create(batch.schema(), allocator);
      }
      batch.loadInto(root, allocator);
      return true;
    }

    @Override
    public VectorSchemaRoot batch() {
      return requireNonNull(root);
    }

    @Override
    public long heldBytes() {
      return firstBytes;
    }

    @Override
    public void close() {
      if (root != null) {
        root.close();
      }
    }
  }
}
