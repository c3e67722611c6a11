package io.lakegate.lake.duckdb;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.FileCache;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.TableStorage;
import io.lakegate.lake.catalog.Waits;
import io.lakegate.lake.scan.LocalFile;
import io.lakegate.lake.scan.PlannedFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.iceberg.FileFormat;
import org.jspecify.annotations.Nullable;

/** Finds, fetches or makes a local Parquet file for each planned file. */
final class ReadableFiles {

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
  static List<LocalFile> open(DuckDbSession session, ReadSource source, List<PlannedFile> files) {
    return new ReadableFiles(session, source, files).open();
  }

  private List<LocalFile> open() {
    List<Integer> toCopy = new ArrayList<>();
    List<Integer> toConvert = new ArrayList<>();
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
      } else {
        toConvert.add(i);
      }
    }
    throughCache(toCopy, this::copy);

    throughCache(
        toConvert, file -> new Conversion(source, file, session::throwIfStopped).request());
    List<LocalFile> local = new ArrayList<>(paths.length);
    for (int i = 0; i < paths.length; i++) {
      session.throwIfStopped();
      local.add(files.get(i).at(requireNonNull(paths[i])));
    }
    return local;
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
        file.cacheKey(source.io()),
        LocalFiles.version(file.location()),
        file.bytes(),
        target -> download(file, target));
  }

  private void download(PlannedFile file, Path target) throws IOException {
    try (InputStream in = source.io().newInputFile(file.location(), file.bytes()).newStream();
        OutputStream out = Files.newOutputStream(target)) {
      Waits.copy(in, out, session::throwIfStopped);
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
