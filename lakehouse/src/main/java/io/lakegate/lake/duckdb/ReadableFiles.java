package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.cache.FileCache;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.scan.ParquetColumns;
import io.lakegate.lake.scan.PlannedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Finds, fetches or makes a local Parquet file for each planned file. */
final class ReadableFiles {
  private static final int BUFFER_BYTES = 1 << 18;

  /** A planned file, and where and how DuckDB reads it. */
  record LocalFile(PlannedFile file, String path, ColumnAccess access) {}

  private record Layout(ParquetColumns columns, PartitionSpec spec) {}

  private final DuckDbSession session;
  private final ReadSource source;
  private final List<PlannedFile> files;
  private final @Nullable String[] paths;

  private ReadableFiles(DuckDbSession session, ReadSource source, List<PlannedFile> files) {
    this.session = session;
    this.source = source;
    this.files = files;
    this.paths = new String[files.size()];
  }

  /** In the given order. Files in the cache stay there for as long as the session holds them. */
  static List<LocalFile> open(
      DuckDbSession session, ReadSource source, List<NestedField> wanted, List<PlannedFile> files) {
    return new ReadableFiles(session, source, files).open(wanted);
  }

  private List<LocalFile> open(List<NestedField> wanted) {
    List<Integer> toCopy = new ArrayList<>();
    for (int i = 0; i < paths.length; i++) {
      PlannedFile file = files.get(i);
      if (file.isEncrypted()) {
        throw new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "the table has encrypted files, which is not supported");
      } else if (file.format() == FileFormat.PARQUET) {
        paths[i] = session.reachable(file.location()).map(Path::toString).orElse(null);
        if (paths[i] == null) {
          toCopy.add(i);
        }
      }
    }
    throughCache(toCopy, this::copy);

    Map<Layout, Optional<ColumnAccess>> decided = new HashMap<>();
    List<ColumnAccess> accesses = new ArrayList<>();
    List<Integer> toConvert = new ArrayList<>();
    for (int i = 0; i < paths.length; i++) {
      session.throwIfStopped();
      String path = paths[i];
      Optional<ColumnAccess> access =
          path == null
              ? Optional.empty()
              : decided.computeIfAbsent(
                  new Layout(files.get(i).columns(path), files.get(i).spec()),
                  layout -> ColumnAccess.of(layout.columns(), layout.spec(), wanted, source));
      accesses.add(access.orElse(ColumnAccess.BY_ID));
      if (access.isEmpty()) {
        toConvert.add(i);
      }
    }
    throughCache(
        toConvert, file -> new Conversion(source, file, session::throwIfStopped).request());
    return IntStream.range(0, paths.length)
        .mapToObj(i -> new LocalFile(files.get(i), requireNonNull(paths[i]), accesses.get(i)))
        .toList();
  }

  private void throughCache(
      List<Integer> positions, Function<PlannedFile, FileCache.Request> request) {
    if (!positions.isEmpty()) {
      List<Path> copies =
          session
              .lease(TableStorage.of(source.io()).cache())
              .get(
                  positions.stream().map(files::get).map(request).toList(),
                  session::throwIfStopped);
      for (int i = 0; i < copies.size(); i++) {
        paths[positions.get(i)] = copies.get(i).toString();
      }
    }
  }

  private FileCache.Request copy(PlannedFile file) {
    return new FileCache.Request(
        TableStorage.of(source.io()).cacheKey(file.location(), file.bytes()),
        "",
        file.bytes(),
        target -> download(file, target));
  }

  private void download(PlannedFile file, Path target) throws IOException {
    try (InputStream in = source.io().newInputFile(file.location(), file.bytes()).newStream();
        OutputStream out = Files.newOutputStream(target)) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        session.throwIfStopped();
        out.write(buffer, 0, count);
      }
    }
    if (Files.size(target) != file.bytes()) {
      throw new IOException(
          file.location()
              + " has "
              + Files.size(target)
              + " bytes, but its manifest says "
              + file.bytes());
    }
  }
}
