package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Suppliers;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.FileCache.Copy;
import io.lakegate.lake.catalog.FileCache.Use;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.fetch.Piece;
import io.lakegate.lake.fetch.StoredParquet;
import io.lakegate.lake.scan.Demand;
import io.lakegate.lake.scan.FileRead;
import io.lakegate.lake.scan.LocalFile;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.scan.ReadPlanner;
import io.lakegate.lake.scan.ReadPlanner.Pieces;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds, fetches or makes the local Parquet files that hold what a scan needs of its files. */
final class ReadableFiles {
  private static final int SHARE_OF_SPILL = 4;

  /**
   * One local file, which may not be there yet.
   *
   * @param piece null for a file that DuckDB opens where it lies
   * @param columns as in {@link FileRead}
   */
  record Part(PlannedFile file, @Nullable Piece piece, @Nullable ParquetColumns columns) {
    long bytes() {
      return piece == null ? 0 : piece.bytes();
    }
  }

  /** A local file that stays until this is closed. */
  record Held(LocalFile file, @Nullable Copy copy) {
    void close() {
      if (copy != null) {
        copy.close();
      }
    }
  }

  private final DuckDbSession session;
  private final ReadSource source;
  private final List<PlannedFile> files;
  private final Purpose purpose;
  private final Demand demand;
  private final boolean sliced;
  private final Supplier<ReadPlanner> planner;

  /** The room that the scan takes, as far as that is known. */
  private volatile long bytes;

  ReadableFiles(
      DuckDbSession session,
      ReadSource source,
      List<NestedField> wanted,
      List<PlannedFile> files,
      Purpose purpose,
      Demand demand) {
    this.session = session;
    this.source = source;
    this.files = files;
    this.purpose = purpose;
    this.demand = demand;
    this.sliced = wanted.stream().anyMatch(ReadPlanner::needsSlices);
    this.bytes = demand.bytes();
    this.planner =
        Suppliers.memoize(
            () ->
                new ReadPlanner(
                    TableStorage.of(source.io()),
                    source.schema(),
                    source.mapping(),
                    wanted.stream().map(NestedField::fieldId).collect(toSet()),
                    demand));
  }

  List<PlannedFile> planned() {
    return files;
  }

  long rows() {
    return files.stream().mapToLong(PlannedFile::rows).sum();
  }

  void throwIfStopped() {
    session.throwIfStopped();
  }

  /** What a pass fetches before anything has been read: a quarter of a stripe. */
  long firstAhead() {
    return StoredParquet.stripeBytes(cache()) / 4;
  }

  /** What a pass may hold at once, all of which may have to lie in the spill folder. */
  long mostHeld() {
    long spill = session.config().spillBytes();
    return spill > 0 ? spill / SHARE_OF_SPILL : Long.MAX_VALUE;
  }

  private FileCache cache() {
    return TableStorage.of(source.io()).cache();
  }

  private Use use() {
    return bytes > cache().capacity() ? Use.PASSING : purpose.use;
  }

  /**
   * All the local files, in order, which stay for as long as the session holds them. Empty if they
   * cannot be held together, or would take long to fetch: they are then for a {@link Feed}.
   */
  Optional<List<LocalFile>> openAll() {
    List<LocalFile> inPlace = new ArrayList<>(files.size());
    for (PlannedFile file : files) {
      session.throwIfStopped();
      Optional<Path> path = place(file);
      if (path.isEmpty()) {
        return openCached();
      }
      inPlace.add(file.at(path.get().toString()));
    }
    return Optional.of(inPlace);
  }

  private Optional<Path> place(PlannedFile file) {
    if (file.isEncrypted()) {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED, "the table has encrypted files, which is not supported");
    }
    return file.format() == FileFormat.PARQUET && !sliced
        ? session.reachable(file.location())
        : Optional.empty();
  }

  private Optional<List<LocalFile>> openCached() {
    // A rewrite may copy row groups, for which it needs the files as they are.
    Optional<List<Part>> parts =
        planAll(purpose == Purpose.MAINTENANCE ? Pieces.FILES : Pieces.LARGE);
    if (parts.isEmpty() || toFetch(parts.get()) > purpose.bytesFirst) {
      return Optional.empty();
    }
    Optional<List<LocalFile>> held = holdAll(parts.get());
    // Slices that there is no room to join can still be read as they are.
    return held.isEmpty() && toFetch(parts.get()) == 0
        ? planAll(Pieces.SMALL).flatMap(this::holdAll)
        : held;
  }

  private static long toFetch(List<Part> parts) {
    return parts.stream()
        .mapToLong(part -> part.piece() == null ? 0 : part.piece().missing().bytes())
        .sum();
  }

  private Optional<List<Part>> planAll(Pieces pieces) {
    Runnable stop = session::throwIfStopped;
    @Nullable FileRead[] reads = new FileRead[files.size()];
    List<Integer> unknown = new ArrayList<>();
    for (int i = 0; i < reads.length; i++) {
      session.throwIfStopped();
      if (place(files.get(i)).isEmpty()) {
        FileRead read = plan(files.get(i), pieces, fetched -> false, stop);
        reads[i] = read;
        if (read == null || read.unseen().bytes() > 0) {
          unknown.add(i);
        }
      }
    }
    if (unknown.size() > purpose.footersFirst) {
      return Optional.empty();
    }
    Parallel.fetchEach(
        unknown, stop, i -> reads[i] = plan(files.get(i), pieces, fetched -> true, stop));
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < reads.length; i++) {
      parts.addAll(parts(files.get(i), reads[i]));
    }
    bytes = parts.stream().mapToLong(Part::bytes).sum();
    return Optional.of(parts);
  }

  private @Nullable FileRead plan(
      PlannedFile file, Pieces pieces, LongPredicate mayFetch, Runnable stop) {
    return file.format() == FileFormat.PARQUET
        ? planner.get().plan(file, pieces, mayFetch, stop)
        : FileRead.of(new Conversion(source, file, stop).piece(demand.fetched()));
  }

  private static List<Part> parts(PlannedFile file, @Nullable FileRead read) {
    return read == null
        ? List.of(new Part(file, null, null))
        : read.pieces().stream().map(piece -> new Part(file, piece, read.columns())).toList();
  }

  /** The parts of one file, for which it may fetch its footer and Bloom filters. */
  List<Part> parts(PlannedFile file, Runnable stop) {
    return parts(
        file,
        place(file).isPresent()
            ? null
            : requireNonNull(plan(file, Pieces.SMALL, fetched -> true, stop)));
  }

  private Optional<List<LocalFile>> holdAll(List<Part> parts) {
    if (bytes > cache().capacity()) {
      return Optional.empty();
    }
    // Loads may end after the work has failed, so each is let go whenever both have happened.
    CompletableFuture<Boolean> released = new CompletableFuture<>();
    session.onRelease(() -> released.complete(true));
    @Nullable LocalFile[] local = new LocalFile[parts.size()];
    List<Integer> absent = new ArrayList<>();
    for (int i = 0; i < local.length; i++) {
      session.throwIfStopped();
      Held held = open(parts.get(i));
      if (held == null) {
        absent.add(i);
      } else {
        local[i] = keep(held, released);
      }
    }
    Runnable loads =
        () ->
            Parallel.fetchEach(
                absent,
                session::throwIfStopped,
                i -> local[i] = keep(load(parts.get(i), session::throwIfStopped), released));
    if (absent.isEmpty()
        || cache().withRoomFor(absent.stream().mapToLong(i -> parts.get(i).bytes()).sum(), loads)) {
      return Optional.of(Arrays.stream(local).map(file -> requireNonNull(file)).toList());
    }
    released.complete(true);
    return Optional.empty();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing does not fail.
  private static LocalFile keep(Held held, CompletableFuture<Boolean> released) {
    released.thenRun(held::close);
    return held.file();
  }

  /** Null unless the part is there already. */
  private @Nullable Held open(Part part) {
    if (part.piece() == null) {
      return new Held(part.file().at(place(part.file()).orElseThrow().toString()), null);
    }
    Copy copy = part.piece().open(use());
    return copy == null ? null : held(part, part.piece(), copy);
  }

  /** Fetches the part if it must. Where the cache has no room, it lies in the spill folder. */
  Held load(Part part, Runnable stop) {
    Piece piece = part.piece();
    return piece == null
        ? requireNonNull(open(part))
        : held(part, piece, piece.load(use(), session::stagingFile, stop));
  }

  /** The Parquet of a file that has another format, which stays while the session holds it. */
  Path converted(PlannedFile file) {
    Runnable stop = session::throwIfStopped;
    Copy copy = requireNonNull(load(parts(file, stop).get(0), stop).copy());
    session.onRelease(copy::close);
    return copy.path();
  }

  private static Held held(Part part, Piece piece, Copy copy) {
    String path = copy.path().toString();
    try {
      return new Held(
          part.columns() == null
              ? part.file().at(path)
              : part.file().slice(path, part.columns(), piece.rows()),
          copy);
    } catch (RuntimeException e) {
      copy.close();
      throw e;
    }
  }
}
