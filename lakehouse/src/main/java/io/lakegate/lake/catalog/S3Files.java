package io.lakegate.lake.catalog;

import io.lakegate.api.engine.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import software.amazon.awssdk.services.s3.model.NoSuchKeyException;
import software.amazon.awssdk.services.s3.model.S3Exception;

/**
 * S3 through Iceberg's client, with requests that outlast throttling and the expiry of vended
 * credentials. The client's own few retries are kept for everything else.
 */
@SuppressWarnings("serial") // Iceberg's interfaces are serializable, but this one stays here.
final class S3Files implements DelegateFileIO {
  /** Less than a call to a catalog may take, so that the error names the cause. */
  private static final Duration THROTTLE_PATIENCE = Duration.ofSeconds(12);

  private static final int MOST_PAUSE_MILLIS = 1000;
  private static final int BAD_REQUEST = 400;
  private static final int FORBIDDEN = 403;
  private static final int TOO_MANY_REQUESTS = 429;
  private static final int SLOW_DOWN = 503;

  interface Request<T, E extends Exception> {
    T make(S3FileIO client) throws E;
  }

  private final Supplier<Optional<S3FileIO>> renewal;

  /** Requests may still be under way on any of them. */
  private final List<S3FileIO> retired = new ArrayList<>();

  private volatile S3FileIO current;

  /**
   * Takes over a client.
   *
   * @param renewal gives one with other credentials, if there are any
   */
  S3Files(S3FileIO client, Supplier<Optional<S3FileIO>> renewal) {
    this.current = client;
    this.renewal = renewal;
  }

  /** Makes a request that is safe to repeat. */
  <T, E extends Exception> T request(Request<T, E> request) throws E {
    return request(new Cancellation(), request);
  }

  <T, E extends Exception> T request(Cancellation cancellation, Request<T, E> request) throws E {
    long deadline = System.nanoTime() + THROTTLE_PATIENCE.toNanos();
    boolean renewed = false;
    while (true) {
      cancellation.throwIfCancelled();
      S3FileIO client = current;
      try {
        return request.make(client);
      } catch (NoSuchKeyException e) {
        throw new NotFoundException(e, "No such object");
      } catch (S3Exception e) {
        if (isThrottled(e) && System.nanoTime() - deadline < 0) {
          int millis = ThreadLocalRandom.current().nextInt(MOST_PAUSE_MILLIS);
          Waits.pause(Duration.ofMillis(millis), cancellation);
        } else if (mayHaveExpired(e) && !renewed && renew(client, e)) {
          renewed = true;
        } else {
          throw e;
        }
      }
    }
  }

  private static boolean isThrottled(S3Exception failure) {
    return failure.statusCode() == SLOW_DOWN || failure.statusCode() == TOO_MANY_REQUESTS;
  }

  /** AWS answers an expired token with 400, and MinIO with 403. A HEAD's reply gives no reason. */
  private static boolean mayHaveExpired(S3Exception failure) {
    return failure.statusCode() == BAD_REQUEST || failure.statusCode() == FORBIDDEN;
  }

  private synchronized boolean renew(S3FileIO refused, S3Exception failure) {
    try {
      if (current.equals(refused)) {
        renewal.get().ifPresent(fresh -> current = fresh);
        if (current.equals(refused)) {
          return false;
        }
        retired.add(refused);
      }
      return true;
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      return false;
    }
  }

  private void run(Consumer<S3FileIO> action) {
    request(
        client -> {
          action.accept(client);
          return true;
        });
  }

  @Override
  public InputFile newInputFile(String location) {
    return new S3Input(this, location, null);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return new S3Input(this, location, length > 0 ? length : null);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return new OutputFile() {
      @Override
      public String location() {
        return location;
      }

      @Override
      public InputFile toInputFile() {
        return newInputFile(location);
      }

      @Override
      public PositionOutputStream create() {
        if (toInputFile().exists()) {
          throw new AlreadyExistsException("There is an object at %s", location);
        }
        return createOrOverwrite();
      }

      @Override
      public PositionOutputStream createOrOverwrite() {
        return new S3Upload(S3Files.this, new S3Writes(current.newOutputFile(location)));
      }
    };
  }

  @Override
  public void deleteFile(String location) {
    run(client -> client.deleteFile(location));
  }

  @Override
  public void deleteFiles(Iterable<String> locations) {
    current.deleteFiles(locations);
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return current.listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    run(client -> client.deletePrefix(prefix));
  }

  @Override
  public Map<String, String> properties() {
    return current.properties();
  }

  @Override
  public synchronized void close() {
    retired.forEach(S3FileIO::close);
    current.close();
  }
}
