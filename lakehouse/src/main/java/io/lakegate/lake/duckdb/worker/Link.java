package io.lakegate.lake.duckdb.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.VectorUnloader;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.WriteChannel;
import org.apache.arrow.vector.ipc.message.ArrowRecordBatch;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/**
 * One buffered socket between the gateway and a worker, for one thread at a time. Both ends are
 * this program, and the socket lies in a folder that only its user can enter.
 *
 * <pre>
 * TASK user object    →  VALUE object
 * EXECUTE user sql    →  END
 * QUERY user sql      →  SCHEMA schema, BATCH batch …, END     all rows are computed first
 * STREAM user sql     →  the same, as fast as the gateway reads
 * </pre>
 *
 * <p>{@code FAILED text} takes the place of the rest of any reply. A batch is an Arrow IPC message.
 */
public final class Link implements ByteChannel {
  private static final int BUFFER_BYTES = 32 << 10;
  private static final List<Tag> TAGS = List.of(Tag.values());

  /** What a message holds. */
  public enum Tag {
    TASK,
    EXECUTE,
    QUERY,
    STREAM,
    VALUE,
    SCHEMA,
    BATCH,
    END,
    FAILED
  }

  private final SocketChannel socket;
  private final ByteBuffer in = ByteBuffer.allocate(BUFFER_BYTES).flip();
  private final ByteBuffer out = ByteBuffer.allocate(BUFFER_BYTES);

  public Link(SocketChannel socket) {
    this.socket = socket;
  }

  public void writeTag(Tag tag) throws IOException {
    writeInt(TAGS.indexOf(tag));
  }

  public Tag readTag() throws IOException {
    return TAGS.get(readInt());
  }

  public void writeInt(int value) throws IOException {
    write(ByteBuffer.allocate(Integer.BYTES).putInt(value).flip());
  }

  public int readInt() throws IOException {
    return readFully(Integer.BYTES).getInt();
  }

  public void writeText(String text) throws IOException {
    writeBytes(text.getBytes(UTF_8));
  }

  public String readText() throws IOException {
    return new String(readFully(readInt()).array(), UTF_8);
  }

  public void writeObject(@Nullable Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream objects = new ObjectOutputStream(bytes)) {
      objects.writeObject(value);
    }
    writeBytes(bytes.toByteArray());
  }

  public Object readObject() throws IOException {
    try (ObjectInputStream objects =
        new ObjectInputStream(new ByteArrayInputStream(readFully(readInt()).array()))) {
      return objects.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("the gateway and its worker are different programs", e);
    }
  }

  public void writeSchema(Schema schema) throws IOException {
    MessageSerializer.serialize(new WriteChannel(this), schema);
  }

  public Schema readSchema() throws IOException {
    return MessageSerializer.deserializeSchema(new ReadChannel(this));
  }

  public void writeBatch(VectorSchemaRoot rows) throws IOException {
    try (ArrowRecordBatch batch = new VectorUnloader(rows).getRecordBatch()) {
      MessageSerializer.serialize(new WriteChannel(this), batch);
    }
  }

  /** The caller closes the batch. */
  public ArrowRecordBatch readBatch(BufferAllocator allocator) throws IOException {
    return MessageSerializer.deserializeRecordBatch(new ReadChannel(this), allocator);
  }

  private void writeBytes(byte[] bytes) throws IOException {
    writeInt(bytes.length);
    write(ByteBuffer.wrap(bytes));
  }

  private ByteBuffer readFully(int length) throws IOException {
    ByteBuffer bytes = ByteBuffer.allocate(length);
    while (bytes.hasRemaining()) {
      read(bytes);
    }
    return bytes.flip();
  }

  /** A large heap buffer goes in pieces, or the JDK would keep a native copy for this thread. */
  @Override
  public int write(ByteBuffer source) throws IOException {
    int length = source.remaining();
    if (source.isDirect() && length >= BUFFER_BYTES) {
      flush();
      send(source);
    }
    while (source.hasRemaining()) {
      if (!out.hasRemaining()) {
        flush();
      }
      move(source, out);
    }
    return length;
  }

  public void flush() throws IOException {
    send(out.flip());
    out.clear();
  }

  private void send(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      socket.write(bytes);
    }
  }

  /** The other end never closes in the middle of a message, so the end of input is thrown. */
  @Override
  public int read(ByteBuffer target) throws IOException {
    if (!in.hasRemaining()) {
      if (target.isDirect() && target.remaining() >= BUFFER_BYTES) {
        return receive(target);
      }
      receive(in.clear());
      in.flip();
    }
    return move(in, target);
  }

  private int receive(ByteBuffer target) throws IOException {
    int count = socket.read(target);
    if (count < 0) {
      throw new EOFException();
    }
    return count;
  }

  private static int move(ByteBuffer from, ByteBuffer to) {
    int count = Math.min(from.remaining(), to.remaining());
    to.put(from.slice(from.position(), count));
    from.position(from.position() + count);
    return count;
  }

  /** Asks the other end to hang up, and drops what it sends until it has. */
  public void finish() throws IOException {
    socket.shutdownOutput();
    int count = 0;
    while (count >= 0) {
      count = socket.read(in.clear());
    }
  }

  @Override
  public boolean isOpen() {
    return socket.isOpen();
  }

  /** From any thread. Whoever waits on this end gets an {@link IOException}. */
  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
