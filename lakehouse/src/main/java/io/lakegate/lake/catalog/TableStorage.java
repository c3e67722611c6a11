package io.lakegate.lake.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The {@code FileIO} of every table that the lake hands out: its own, joined to the file cache. */
public final class TableStorage implements DelegateFileIO {
  /** The form in the file cache of a file as it is. */
  public static final String WHOLE = "whole";

  private static final Logger LOG = LoggerFactory.getLogger(TableStorage.class);

  private final String catalog;
  private final Supplier<FileIO> files;
  private final FileCache cache;
  private final FileOrigins origins = new FileOrigins();

  /**
   * Wraps a table's files.
   *
   * @param files keeps the table's operations alive, since Iceberg closes their IO when they go
   */
  public TableStorage(String catalog, Supplier<FileIO> files, FileCache cache) {
    this.catalog = catalog;
    this.files = files;
    this.cache = cache;
  }

  public static TableStorage of(FileIO io) {
    if (io instanceof TableStorage storage) {
      return storage;
    }
    throw new IllegalArgumentException(
        "Only a table loaded through the lakehouse has a file cache");
  }

  /** Deletes a file that no commit refers to. A failure is left to orphan removal. */
  public static void discard(FileIO io, String location) {
    try {
      io.deleteFile(location);
    } catch (RuntimeException e) {
      LOG.warn("Could not delete the uncommitted file {}: {}", location, e.toString());
    }
  }

  public FileCache cache() {
    return cache;
  }

  /** The origins of this table's files. */
  public FileOrigins origins() {
    return origins;
  }

  /**
   * A file's name in a cache. Two catalogs may use one location for different stores.
   *
   * @param identity the file's {@link FileOrigins origin} and location, since a path can be used
   *     again
   */
  public String cacheKey(String identity, long bytes) {
    return catalog + "\n" + bytes + "\n" + identity;
  }

  /** A data file's name in the file cache. A local one gets another whenever it is written. */
  public FileCache.Source source(String origin, String location, long bytes) {
    return FileCache.Source.named(
        cacheKey(origin + "\n" + location + "\n" + LocalFiles.version(location), bytes));
  }

  /** Caches a file that has just been stored at the location, if there is room, by moving it. */
  public void written(String location, Path file) throws IOException {
    long bytes = Files.size(file);
    cache.offer(
        source(FileOrigins.UNCOMMITTED, location, bytes),
        WHOLE,
        bytes,
        target -> Files.move(file, target));
  }

  /** Makes the next reader of new files fetch what the store really has. */
  public void forgetWritten(List<DataFile> files) {
    for (DataFile file : files) {
      cache.drop(source(FileOrigins.UNCOMMITTED, file.location(), file.fileSizeInBytes()));
    }
  }

  /** Keeps what was cached of new files for the origin that their commit gives. Never fails. */
  public void committed(List<DataFile> added, String origin) {
    for (DataFile file : added) {
      try {
        cache.rename(
            source(FileOrigins.UNCOMMITTED, file.location(), file.fileSizeInBytes()),
            source(origin, file.location(), file.fileSizeInBytes()));
      } catch (UncheckedIOException e) {
        LOG.debug("{} is already gone", file.location(), e);
      }
    }
  }

  /** Throws if the table's catalog allows no scan that it has not planned itself. */
  public void requirePlannable() {
    if (files.get() instanceof RestTables.Withheld withheld) {
      throw withheld.refusal();
    }
  }

  /**
   * The table's files even if its catalog withholds them. Only for learning which files must not be
   * deleted: nothing read this way may reach a user.
   */
  public FileIO forOwnership() {
    return files.get() instanceof RestTables.Withheld withheld ? withheld.files() : this;
  }

  @Override
  public InputFile newInputFile(String location) {
    return files.get().newInputFile(location);
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return files.get().newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return files.get().newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    files.get().deleteFile(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) throws BulkDeletionFailureException {
    RoutingFileIO.deleteAll(files.get(), locations);
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return prefixes(files.get()).listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    prefixes(files.get()).deletePrefix(prefix);
  }

  static SupportsPrefixOperations prefixes(FileIO io) {
    if (io instanceof SupportsPrefixOperations prefixes) {
      return prefixes;
    } else if (io instanceof RestTables.Withheld withheld) {
      throw withheld.refusal();
    }
    throw new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED, io.getClass().getSimpleName() + " cannot list files");
  }

  @Override
  public Map<String, String> properties() {
    return files.get().properties();
  }
}
