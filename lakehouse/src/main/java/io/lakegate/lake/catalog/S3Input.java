package io.lakegate.lake.catalog;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/** An object whose reads go on where a broken connection left them. */
final class S3Input implements InputFile {
  private static final int MOST_CUTS_IN_A_ROW = 5;
  private static final long MOST_BYTES_AT_ONCE = 4 << 20;

  private final S3Files store;
  private final String location;
  private volatile @Nullable Long length;
  private final AtomicReference<byte @Nullable []> copy = new AtomicReference<>();

  private interface Read {
    int from(SeekableInputStream stream) throws IOException;
  }

  S3Input(S3Files store, String location, @Nullable Long length) {
    this.store = store;
    this.location = location;
    this.length = length;
  }

  @Override
  public String location() {
    return location;
  }

  @Override
  public boolean exists() {
    return store.request(client -> client.newInputFile(location).exists());
  }

  @Override
  public long getLength() {
    Long known = length;
    if (known == null) {
      known =
          isFetchedAtOnce()
              ? (long) copy().length
              : store.request(client -> client.newInputFile(location).getLength());
      length = known;
    }
    return known;
  }

  @Override
  public SeekableInputStream newStream() {
    return new Stream(isFetchedAtOnce());
  }

  /**
   * Avro's reader asks for the length, reads the first bytes and starts again. That would be three
   * round trips for a manifest list, and two for a manifest.
   */
  private boolean isFetchedAtOnce() {
    Long known = length;
    return location.endsWith(".avro")
        && (known == null
            ? location.startsWith("snap-", location.lastIndexOf('/') + 1)
            : known <= MOST_BYTES_AT_ONCE || copy.get() != null);
  }

  private byte[] copy() {
    byte[] fetched = copy.get();
    if (fetched == null) {
      try (Stream in = new Stream(false)) {
        fetched = in.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      copy.set(fetched);
    }
    return fetched;
  }

  private SeekableInputStream open(S3FileIO client) {
    return client.newInputFile(location).newStream();
  }

  private static int uncut(Attempt read) throws IOException {
    for (int cuts = 1; ; cuts++) {
      try {
        return read.make();
      } catch (IOException e) {
        // Waiting again for a store that has gone silent would only make its outage longer.
        if (cuts == MOST_CUTS_IN_A_ROW || e instanceof InterruptedIOException) {
          throw e;
        }
      }
    }
  }

  private interface Attempt {
    int make() throws IOException;
  }

  private final class Stream extends SeekableInputStream implements RangeReadable {
    private final boolean fromCopy;
    private @Nullable SeekableInputStream open;
    private long position;

    Stream(boolean fromCopy) {
      this.fromCopy = fromCopy;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public void seek(long next) {
      position = next;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
      if (count == 0) {
        return 0;
      }
      int read =
          fromCopy
              ? readCopy(bytes, offset, count)
              : uncut(() -> store.request(client -> readOn(client, bytes, offset, count)));
      position += Math.max(0, read);
      return read;
    }

    private int readCopy(byte[] bytes, int offset, int count) {
      byte[] all = copy();
      if (position >= all.length) {
        return -1;
      }
      int read = (int) Math.min(count, all.length - position);
      System.arraycopy(all, (int) position, bytes, offset, read);
      return read;
    }

    private int readOn(S3FileIO client, byte[] bytes, int offset, int count) throws IOException {
      SeekableInputStream in = open == null ? open(client) : open;
      open = in;
      try {
        in.seek(position);
        return in.read(bytes, offset, count);
      } catch (IOException | RuntimeException e) {
        try {
          close();
        } catch (IOException | RuntimeException broken) {
          e.addSuppressed(broken);
        }
        throw e;
      }
    }

    @Override
    public void readFully(long start, byte[] bytes, int offset, int count) throws IOException {
      ranged(
          in -> {
            ((RangeReadable) in).readFully(start, bytes, offset, count);
            return count;
          });
    }

    @Override
    public int readTail(byte[] bytes, int offset, int count) throws IOException {
      return ranged(in -> ((RangeReadable) in).readTail(bytes, offset, count));
    }

    private int ranged(Read read) throws IOException {
      return uncut(
          () ->
              store.request(
                  client -> {
                    try (SeekableInputStream in = open(client)) {
                      return read.from(in);
                    }
                  }));
    }

    @Override
    public void close() throws IOException {
      SeekableInputStream in = open;
      open = null;
      if (in != null) {
        in.close();
      }
    }
  }
}
