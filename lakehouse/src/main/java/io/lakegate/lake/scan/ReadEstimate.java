package io.lakegate.lake.scan;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Waits;
import io.lakegate.lake.fetch.Ranges;
import io.lakegate.lake.fetch.Transfer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What a scan of files in a store would read and fetch. It is exact where the footers are cached or
 * few. Otherwise the manifests give it, and no row group is taken to be skipped.
 *
 * @param bytes those of the wanted columns in the row groups that are read
 */
record ReadEstimate(long bytes, Transfer toFetch) {
  private static final Logger LOG = LoggerFactory.getLogger(ReadEstimate.class);

  /** A plan comes before the guards, so it fetches little: about one round of requests. */
  private static final int MAX_FILES = 32;

  private static final long MAX_BYTES = 8 << 20;

  /**
   * Estimates a scan.
   *
   * @param listedBytes the wanted columns' size by the manifests
   */
  static ReadEstimate of(
      TableStorage storage,
      ReadPlanner planner,
      Schema schema,
      List<PlannedFile> files,
      long listedBytes) {
    AtomicReferenceArray<@Nullable FileRead> reads = plan(planner, files);
    double share =
        (double) listedBytes / Math.max(1, files.stream().mapToLong(PlannedFile::bytes).sum());
    double bytes = 0;
    Transfer toFetch = Transfer.NONE;
    for (int i = 0; i < files.size(); i++) {
      PlannedFile file = files.get(i);
      FileRead read = reads.get(i);
      double listed = share * file.bytes();
      bytes +=
          read != null && read.wantedBytes().isPresent() ? read.wantedBytes().getAsLong() : listed;
      toFetch =
          toFetch.plus(
              read != null
                  ? read.missing()
                  : isSliced(file) ? guess(file, schema, (long) listed) : whole(storage, file));
    }
    return new ReadEstimate(Math.round(bytes), toFetch);
  }

  private static boolean isSliced(PlannedFile file) {
    return LocalFiles.isRemote(file.location())
        && file.format() == FileFormat.PARQUET
        && !file.isEncrypted();
  }

  private static AtomicReferenceArray<@Nullable FileRead> plan(
      ReadPlanner planner, List<PlannedFile> files) {
    AtomicReferenceArray<@Nullable FileRead> reads = new AtomicReferenceArray<>(files.size());
    List<Integer> unknown = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      if (isSliced(files.get(i))) {
        FileRead read =
            planner.plan(files.get(i), ReadPlanner.Pieces.SMALL, bytes -> false, () -> {});
        reads.set(i, read);
        if (read == null || read.unseen().bytes() > 0) {
          unknown.add(i);
        }
      }
    }
    AtomicLong allowed = new AtomicLong(MAX_BYTES);
    try {
      Parallel.fetchEach(
          unknown.size() <= MAX_FILES ? unknown : List.of(),
          () -> {},
          i ->
              reads.set(
                  i,
                  planner.plan(
                      files.get(i),
                      ReadPlanner.Pieces.SMALL,
                      bytes -> allowed.addAndGet(-bytes) >= 0,
                      () -> {})));
    } catch (RuntimeException e) {
      Waits.throwIfCancelled();
      // Another engine may be able to read the file. If this one is chosen, it reports the cause.
      LOG.debug("A scan is estimated without a footer", e);
    }
    return reads;
  }

  private static Transfer guess(PlannedFile file, Schema schema, long listed) {
    long chunks = Math.max(file.rows() / ReadPlanner.ROW_GROUP_ROWS, listed / Ranges.REQUEST_BYTES);
    return new Transfer(listed + ReadPlanner.footerBytes(file, schema), 2 + chunks);
  }

  /** For a file that is read in full, unless something of it is cached. */
  static Transfer whole(TableStorage storage, PlannedFile file) {
    return LocalFiles.isRemote(file.location())
            && storage.cache().forms(file.source(storage), form -> true).isEmpty()
        ? new Transfer(file.bytes(), 1)
        : Transfer.NONE;
  }
}
