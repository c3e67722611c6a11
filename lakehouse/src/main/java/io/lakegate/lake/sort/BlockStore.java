package io.lakegate.lake.sort;

import com.github.luben.zstd.Zstd;
import io.lakegate.api.error.ErrorCode;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a sort's blocks of rows: in memory outside the heap while that lasts, and then compressed
 * in a file. The limits are for all the sorts of a process together. Thread-safe.
 */
final class BlockStore implements AutoCloseable {
  /** The system takes back so much as soon as it is freed, and lends only the pages in use. */
  private static final long SLAB_BYTES = 64 << 20;

  private static final int FAST_COMPRESSION = -1;
  private static final AtomicLong ALL_HELD = new AtomicLong();
  private static final AtomicLong ALL_SPILLED = new AtomicLong();

  /**
   * A block's place.
   *
   * @param position an address, or an offset in the file
   * @param spilledSize 0 for a block in memory
   */
  record Block(long position, int size, int spilledSize) {}

  private final long mostHeld;
  private final long mostSpilled;
  private final Path path;

  /** Copying shares it, so that no memory is freed meanwhile. */
  private final ReadWriteLock use = new ReentrantReadWriteLock();

  private final List<Long> slabs = new ArrayList<>();
  private @Nullable FileChannel file;
  private long next;
  private long slabEnd;
  private long held;
  private long spilled;
  private boolean closed;

  /** The caller deletes the file, which is made only if it is needed. */
  BlockStore(long mostHeld, long mostSpilled, Path path) {
    this.mostHeld = mostHeld;
    this.mostSpilled = mostSpilled;
    this.path = path;
  }

  Block put(Bytes block) throws IOException {
    Lock open = open();
    try {
      long address = allocate(block.size());
      if (address == 0) {
        return spill(block);
      }
      MemoryUtil.copyToMemory(block.array(), 0, address, block.size());
      return new Block(address, block.size(), 0);
    } finally {
      open.unlock();
    }
  }

  private Lock open() {
    Lock lock = use.readLock();
    lock.lock();
    if (closed) {
      lock.unlock();
      throw new IllegalStateException("The sort has ended");
    }
    return lock;
  }

  /** Returns 0 if the memory is used up. */
  private synchronized long allocate(int size) {
    if (ALL_HELD.get() + size > mostHeld) {
      return 0;
    }
    if (next + size > slabEnd) {
      next = MemoryUtil.allocateMemory(Math.max(SLAB_BYTES, size));
      slabEnd = next + Math.max(SLAB_BYTES, size);
      slabs.add(next);
    }
    ALL_HELD.addAndGet(size);
    held += size;
    next += size;
    return next - size;
  }

  private Block spill(Bytes block) throws IOException {
    byte[] packed = new byte[Math.toIntExact(Zstd.compressBound(block.size()))];
    int size =
        (int)
            Zstd.compressByteArray(
                packed, 0, packed.length, block.array(), 0, block.size(), FAST_COMPRESSION);
    long position = reserve(size);
    for (ByteBuffer left = ByteBuffer.wrap(packed, 0, size); left.hasRemaining(); ) {
      file().write(left, position + left.position());
    }
    return new Block(position, block.size(), size);
  }

  private synchronized long reserve(int size) {
    spilled += size;
    if (ALL_SPILLED.addAndGet(size) > mostSpilled) {
      throw ExternalSort.failure(ErrorCode.OUT_OF_MEMORY, "the sort has reached max-spill");
    }
    return spilled - size;
  }

  private synchronized FileChannel file() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
    }
    return file;
  }

  /** Replaces the buffer's content. */
  void get(Block block, Bytes into) throws IOException {
    into.truncate(0);
    into.extend(block.size());
    Lock open = open();
    try {
      if (block.spilledSize() == 0) {
        MemoryUtil.copyFromMemory(block.position(), into.array(), 0, block.size());
        return;
      }
      ByteBuffer packed = ByteBuffer.allocate(block.spilledSize());
      while (packed.hasRemaining()) {
        if (file().read(packed, block.position() + packed.position()) < 0) {
          throw new EOFException("A spill file has been cut short");
        }
      }
      Zstd.decompressByteArray(into.array(), 0, block.size(), packed.array(), 0, packed.limit());
    } finally {
      open.unlock();
    }
  }

  @Override
  public void close() throws IOException {
    use.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        slabs.forEach(MemoryUtil::freeMemory);
        ALL_HELD.addAndGet(-held);
        ALL_SPILLED.addAndGet(-spilled);
        if (file != null) {
          file.close();
        }
      }
    } finally {
      use.writeLock().unlock();
    }
  }
}
