package io.lakegate.lake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.RangeReadable;
import org.apache.iceberg.io.SeekableInputStream;
import org.jspecify.annotations.Nullable;

/**
 * An object store whose failures are final, since its client has already retried. After a timeout,
 * new requests fail at once for a moment: whoever queued behind the one that timed out, and the
 * clean-up that follows it, would otherwise each wait as long again.
 */
final class RemoteStore implements DelegateFileIO {
  private static final Duration PAUSE = Duration.ofSeconds(2);

  private record Timeout(Instant at, Throwable cause) {}

  private interface Request<T, E extends Exception> {
    T make() throws E;
  }

  private interface Action<E extends Exception> {
    void run() throws E;
  }

  private final DelegateFileIO store;
  private final InstantSource clock;
  private volatile @Nullable Timeout timeout;

  RemoteStore(DelegateFileIO store, InstantSource clock) {
    this.store = store;
    this.clock = clock;
  }

  private void checkNotPaused() {
    Timeout last = timeout;
    if (last != null && Duration.between(last.at(), clock.instant()).abs().compareTo(PAUSE) < 0) {
      RuntimeException failure =
          new UncheckedIOException(new IOException("The store has just timed out", last.cause()));
      TimeLimit.failRead(failure);
      throw failure;
    }
  }

  private <T, E extends Exception> T watch(Request<T, E> request) throws E {
    try {
      return request.make();
    } catch (Exception e) {
      if (StorageErrors.isTimeout(e)) {
        timeout = new Timeout(clock.instant(), e);
      }
      // Iceberg would try a metadata file 20 more times. Only a broken stream deserves that.
      if (e instanceof RuntimeException failure && !(e instanceof NotFoundException)) {
        TimeLimit.failRead(failure);
      }
      throw e;
    }
  }

  private <E extends Exception> void run(Action<E> action) throws E {
    watch(
        () -> {
          action.run();
          return true;
        });
  }

  private <T> T begin(Request<T, RuntimeException> request) {
    checkNotPaused();
    return watch(request);
  }

  @Override
  public InputFile newInputFile(String location) {
    return new Input(store.newInputFile(location));
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new Input(store.newInputFile(location, length));
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new Output(store.newOutputFile(location));
  }

  @Override
  public void deleteFile(String location) {
    checkNotPaused();
    run(() -> store.deleteFile(location));
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    checkNotPaused();
    run(() -> store.deleteFiles(locations));
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return begin(() -> store.listPrefix(prefix));
  }

  @Override
  public void deletePrefix(String prefix) {
    checkNotPaused();
    run(() -> store.deletePrefix(prefix));
  }

  @Override
  public Map<String, String> properties() {
    return store.properties();
  }

  @Override
  public void close() {
    store.close();
  }

  private final class Input implements InputFile {
    private final InputFile file;

    Input(InputFile file) {
      this.file = file;
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public long getLength() {
      return begin(file::getLength);
    }

    @Override
    public boolean exists() {
      return begin(file::exists);
    }

    @Override
    public SeekableInputStream newStream() {
      return new Stream(begin(file::newStream));
    }
  }

  private final class Stream extends SeekableInputStream implements RangeReadable {
    private final SeekableInputStream in;

    Stream(SeekableInputStream in) {
      this.in = in;
    }

    @Override
    public void readFully(long position, byte[] bytes, int offset, int length) throws IOException {
      checkNotPaused();
      run(() -> ((RangeReadable) in).readFully(position, bytes, offset, length));
    }

    @Override
    public int readTail(byte[] bytes, int offset, int length) throws IOException {
      checkNotPaused();
      return watch(() -> ((RangeReadable) in).readTail(bytes, offset, length));
    }

    @Override
    public long getPos() throws IOException {
      return in.getPos();
    }

    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public int read() throws IOException {
      return watch(in::read);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return watch(() -> in.read(bytes, offset, length));
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private final class Output implements OutputFile {
    private final OutputFile file;

    Output(OutputFile file) {
      this.file = file;
    }

    @Override
    public String location() {
      return file.location();
    }

    @Override
    public InputFile toInputFile() {
      return new Input(file.toInputFile());
    }

    @Override
    public PositionOutputStream create() {
      return watched(begin(file::create));
    }

    @Override
    public PositionOutputStream createOrOverwrite() {
      return watched(begin(file::createOrOverwrite));
    }

    private PositionOutputStream watched(PositionOutputStream out) {
      return new Upload() {
        @Override
        void abandon() {
          Upload.abandon(out);
        }

        @Override
        public long getPos() throws IOException {
          return out.getPos();
        }

        @Override
        public void write(int b) throws IOException {
          out.write(b);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          run(() -> out.write(bytes, offset, length));
        }

        @Override
        public void flush() throws IOException {
          out.flush();
        }

        @Override
        public void close() throws IOException {
          run(out::close);
        }
      };
    }
  }
}
