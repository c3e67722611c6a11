package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Tables;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionStatisticsFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.inmemory.InMemoryInputFile;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a table's metadata files, manifest lists and manifests name. A file is fetched whole
 * and then parsed, so that damage is never confused with a store that is out of reach.
 */
public final class MetadataFiles {
  private static final int DELETED = 2;
  private static final Schema LIST_COLUMNS =
      new Schema(
          ManifestFile.PATH,
          ManifestFile.ADDED_FILES_COUNT.asOptional(),
          ManifestFile.EXISTING_FILES_COUNT.asOptional());
  private static final Schema ENTRY_COLUMNS =
      new Schema(
          NestedField.required(0, "status", Types.IntegerType.get()),
          NestedField.required(2, "data_file", Types.StructType.of(DataFile.FILE_PATH)));

  /** A file is missing, or is not what it should be. */
  public static final class Damaged extends RuntimeException {
    private static final long serialVersionUID = 1;

    private Damaged(String location, String state, @Nullable Throwable cause) {
      super(location + " is " + state, cause);
    }
  }

  /**
   * A manifest as its list describes it.
   *
   * @param files how many it must name; 0 if that is not known
   */
  record Manifest(String location, long files) {}

  private MetadataFiles() {}

  public static TableMetadata table(FileIO io, String location) {
    return parse(io, location, TableMetadataParser::read);
  }

  static List<Manifest> manifests(FileIO io, Snapshot snapshot) {
    String list = snapshot.manifestListLocation();
    if (list == null) {
      return snapshot.allManifests(io).stream().map(file -> new Manifest(file.path(), 0)).toList();
    }
    List<Manifest> manifests = new ArrayList<>();
    rows(
        io,
        list,
        LIST_COLUMNS,
        row ->
            manifests.add(
                new Manifest(
                    row.get(0, CharSequence.class).toString(), count(row, 1) + count(row, 2))));
    if (manifests.isEmpty() && Tables.count(snapshot, SnapshotSummary.TOTAL_DATA_FILES_PROP) > 0) {
      throw new Damaged(list, "cut short", null);
    }
    return manifests;
  }

  private static long count(StructLike row, int position) {
    return Objects.requireNonNullElse(row.get(position, Integer.class), 0);
  }

  /** The data or delete files that are live in a manifest. */
  static List<String> files(FileIO io, Manifest manifest) {
    List<String> files = new ArrayList<>();
    rows(
        io,
        manifest.location(),
        ENTRY_COLUMNS,
        row -> {
          if (row.get(0, Integer.class) != DELETED) {
            files.add(row.get(1, StructLike.class).get(0, CharSequence.class).toString());
          }
        });
    // Avro takes a file that was cut off between two blocks for a shorter one.
    if (files.size() < manifest.files()) {
      throw new Damaged(manifest.location(), "cut short", null);
    }
    return files;
  }

  /** The files that the metadata names itself: no manifest or data file. */
  static List<StoredFile> named(TableMetadata table) {
    List<StoredFile> files = new ArrayList<>();
    BiConsumer<StoredFile.Kind, Stream<String>> add =
        (kind, locations) ->
            locations
                .filter(Objects::nonNull)
                .forEach(location -> files.add(new StoredFile(location, kind, 0)));
    add.accept(
        StoredFile.Kind.MANIFEST_LIST,
        table.snapshots().stream().map(Snapshot::manifestListLocation));
    add.accept(
        StoredFile.Kind.STATISTICS, table.statisticsFiles().stream().map(StatisticsFile::path));
    add.accept(
        StoredFile.Kind.STATISTICS,
        table.partitionStatisticsFiles().stream().map(PartitionStatisticsFile::path));
    add.accept(
        StoredFile.Kind.METADATA,
        table.previousFiles().stream().map(TableMetadata.MetadataLogEntry::file));
    add.accept(StoredFile.Kind.METADATA, Stream.ofNullable(table.metadataFileLocation()));
    return files;
  }

  private static void rows(
      FileIO io, String location, Schema columns, Consumer<StructLike> action) {
    FileFormat format = location.endsWith(".parquet") ? FileFormat.PARQUET : FileFormat.AVRO;
    parse(
        io,
        location,
        file -> {
          Tables.<StructLike>forEach(
              InternalData.read(format, file).project(columns).build(), action);
          return true;
        });
  }

  static <T> T parse(FileIO io, String location, Function<InputFile, T> parser) {
    byte[] bytes;
    try (InputStream in = io.newInputFile(location).newStream()) {
      bytes = in.readAllBytes();
    } catch (NotFoundException e) {
      // On a disk this also stands for a file that may not be opened.
      if (LocalFiles.localPath(location).map(Files::notExists).orElse(true)) {
        throw new Damaged(location, "missing", e);
      }
      throw new GatewayException(ErrorCode.IO_ERROR, "one of its files cannot be opened", e);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    try {
      return parser.apply(new InMemoryInputFile(location, bytes));
    } catch (RuntimeException e) {
      throw new Damaged(location, "unreadable", e);
    }
  }

  /** Everything below a folder. */
  static List<FileInfo> list(FileIO io, String folder, Cancellation cancellation) {
    if (!(io instanceof SupportsPrefixOperations storage)) {
      throw Deletion.refusal("the table's storage cannot be listed");
    }
    String root = Locations.key(folder);
    List<FileInfo> listing = new ArrayList<>();
    // Without the slash, an object store would also list sales_old for sales.
    for (FileInfo file : storage.listPrefix(folder.endsWith("/") ? folder : folder + "/")) {
      cancellation.throwIfCancelled();
      if (!Locations.within(Locations.key(file.location()), root)) {
        throw Deletion.refusal(
            "the listing of " + folder + " gave " + file.location() + ", which does not match it");
      }
      if (!file.location().endsWith("/")) {
        listing.add(file);
      }
    }
    return listing;
  }
}
