package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.io.FileIO;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The verdict of {@link Ownership}, and the only code that deletes or takes away a table's files.
 */
public final class Proof {
  private static final Logger LOG = LoggerFactory.getLogger(Proof.class);
  private static final int MAX_FAILURES_IN_A_ROW = 10;

  private final TableName name;
  private final FileIO io;
  private final List<StoredFile> free;
  private final Map<StoredFile, String> kept;
  private final Cancellation cancellation;

  Proof(
      TableName name,
      FileIO io,
      List<StoredFile> free,
      Map<StoredFile, String> kept,
      Cancellation cancellation) {
    this.name = name;
    this.io = io;
    this.free = free;
    this.kept = kept;
    this.cancellation = cancellation;
    kept.forEach(
        (file, referrer) -> LOG.debug("{}: {} stays for {}", name, file.location(), referrer));
  }

  /** The files that may go. */
  public List<StoredFile> free() {
    return free;
  }

  /** The files that someone else needs. */
  public Set<StoredFile> kept() {
    return kept.keySet();
  }

  /** What {@link #delete} would do. */
  public Deletion dryRun() {
    return new Deletion(free, 0, kept.size());
  }

  Deletion delete() {
    return each("deleted", io::deleteFile);
  }

  public Deletion moveInto(TrashFolder trash) {
    return each("moved to the trash", trash::take);
  }

  /** For files that have been moved there. Those that someone needs go back to their places. */
  Deletion purge(TrashFolder trash, Instant now) {
    List<StoredFile> replaced = new ArrayList<>();
    for (StoredFile file : kept()) {
      cancellation.throwIfCancelled();
      if (!trash.putBack(file.location(), now)) {
        replaced.add(file); // Whoever names the path means the file that is there now.
      }
    }
    replaced.forEach(file -> io.deleteFile(trash.placeOf(file.location())));
    return each("deleted from the trash", location -> io.deleteFile(trash.placeOf(location)));
  }

  /**
   * Logs each file. Stops early, without an error, when cancelled or when storage keeps failing.
   * After a failure the later kinds stay, since they list the file for another attempt.
   */
  private Deletion each(String done, Consumer<String> action) {
    List<StoredFile> gone = new ArrayList<>();
    StoredFile.Kind failed = null;
    int failuresInARow = 0;
    for (StoredFile file : free.stream().sorted(Comparator.comparing(StoredFile::kind)).toList()) {
      if (cancellation.isCancelled()
          || failuresInARow == MAX_FAILURES_IN_A_ROW
          || (failed != null && failed != file.kind())) {
        break;
      }
      try {
        action.accept(file.location());
        LOG.info("{}: {} {} ({})", name, done, file.location(), file.kind());
        gone.add(file);
        failuresInARow = 0;
      } catch (RuntimeException e) {
        LOG.warn("{}: {} could not be {}: {}", name, file.location(), done, e.toString());
        failed = file.kind();
        failuresInARow++;
      }
    }
    return new Deletion(gone, free.size() - gone.size(), kept.size());
  }
}
