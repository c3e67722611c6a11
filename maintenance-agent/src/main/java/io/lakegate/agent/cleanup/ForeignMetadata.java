package io.lakegate.agent.cleanup;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.agent.cleanup.MetadataFiles.Damaged;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.TableState;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.zip.GZIPInputStream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadata.MetadataLogEntry;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells whose each metadata file in a listing is. It reads all that the table's history does not
 * name.
 */
final class ForeignMetadata {
  private static final Logger LOG = LoggerFactory.getLogger(ForeignMetadata.class);
  private static final String NESSIE_COMMIT = "nessie.commit.id";

  /**
   * The metadata of another table.
   *
   * @param tableId empty if it cannot be read
   */
  record ForeignTable(String location, String tableId, String finding) {}

  /** The table's own, with what its failed commits have left. */
  final Set<String> own = ConcurrentHashMap.newKeySet();

  final Set<String> views = ConcurrentHashMap.newKeySet();
  final Queue<ForeignTable> foreignTables = new ConcurrentLinkedQueue<>();

  private final @Nullable TableMetadata table;
  private final boolean dropped;
  private final FileIO io;
  private final Set<String> ancestors = new HashSet<>();
  private final Set<String> ownFolders;
  private long ancestorsSince;

  /**
   * {@code table} must have been loaded after the listing was made. Without it, all are foreign.
   */
  ForeignMetadata(
      @Nullable TableMetadata table,
      boolean dropped,
      FileIO io,
      List<FileInfo> listing,
      Cancellation cancellation) {
    this.table = table;
    this.dropped = dropped;
    this.io = io;
    Map<String, String> unexplained = new TreeMap<>();
    listing.stream()
        .map(FileInfo::location)
        .filter(ForeignMetadata::isMetadata)
        .forEach(location -> unexplained.put(Locations.key(location), location));
    for (TableMetadata version = table; version != null; version = explain(version, unexplained)) {
      cancellation.throwIfCancelled();
    }
    ownFolders = ancestors.stream().map(Locations::parent).collect(Collectors.toSet());
    Parallel.forEach(
        List.copyOf(unexplained.values()), cancellation::throwIfCancelled, this::classify);
  }

  static boolean isMetadata(String location) {
    return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
  }

  /** The keys of the table's metadata file and of those in its log. */
  static Set<String> logged(TableMetadata table) {
    return MetadataFiles.named(table).stream()
        .filter(file -> file.kind() == StoredFile.Kind.METADATA)
        .map(file -> Locations.key(file.location()))
        .collect(Collectors.toSet());
  }

  /** Takes in a version's log, and returns the oldest version in it if that may explain more. */
  private @Nullable TableMetadata explain(TableMetadata version, Map<String, String> unexplained) {
    List<MetadataLogEntry> log = version.previousFiles();
    ancestorsSince = log.isEmpty() ? version.lastUpdatedMillis() : log.get(0).timestampMillis();
    boolean hasOlder = !log.isEmpty() && unexplained.containsKey(Locations.key(log.get(0).file()));
    for (String key : logged(version)) {
      ancestors.add(key);
      Optional.ofNullable(unexplained.remove(key)).ifPresent(own::add);
    }
    try {
      return hasOlder && !unexplained.isEmpty() ? MetadataFiles.table(io, log.get(0).file()) : null;
    } catch (Damaged e) {
      return null;
    }
  }

  private void classify(String location) {
    String folder = Locations.parent(Locations.key(location));
    JsonNode json = json(location);
    TableMetadata other = json == null ? null : asTable(location, json);
    String id = other == null ? "" : TableState.idOf(other);
    if (table == null || !ownFolders.contains(folder)) {
      foreignTables.add(
          new ForeignTable(
              location,
              id,
              "another table is nested in the table's location, with its metadata in " + folder));
    } else if (json == null) {
      LOG.debug("{} is half written, so only its age tells whether anyone needs it", location);
    } else if (json.has("view-uuid")) {
      views.add(Locations.key(location));
    } else if (other == null || (other.uuid() != null && !other.uuid().equals(table.uuid()))) {
      foreignTables.add(
          new ForeignTable(
              location,
              id,
              "the table's location is shared with another table, or a dropped one, whose metadata is "
                  + location));
    } else if (isCopy(table, other)) {
      foreignTables.add(
          new ForeignTable(
              location,
              "",
              "the table's location is shared with a copy that another catalog commits to: see "
                  + location));
    } else if (id.equals(TableState.idOf(table))) {
      own.add(location);
    }
  }

  /** A failed commit builds on one of the table's own versions. A copy's second commit does not. */
  private boolean isCopy(TableMetadata original, TableMetadata other) {
    List<MetadataLogEntry> log = other.previousFiles();
    // Nessie's branches commit side by side, and those that still exist are asked for their files.
    if (log.isEmpty()
        || (original.properties().containsKey(NESSIE_COMMIT)
            && other.properties().containsKey(NESSIE_COMMIT))) {
      return false;
    }
    MetadataLogEntry base = log.get(log.size() - 1);
    String key = Locations.key(base.file());
    return ancestors.contains(key)
        ? dropped && key.equals(Locations.key(original.metadataFileLocation()))
        : base.timestampMillis() > ancestorsSince;
  }

  /** Null for a file that has gone since, or that a crash left half written. */
  private @Nullable JsonNode json(String location) {
    boolean zipped = location.endsWith(".gz") || location.endsWith(".gz.metadata.json");
    try {
      JsonNode json =
          MetadataFiles.parse(
              io,
              location,
              file -> {
                try (InputStream in =
                    zipped ? new GZIPInputStream(file.newStream()) : file.newStream()) {
                  return JsonUtil.mapper().readTree(in);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
      return json.isMissingNode() ? null : json;
    } catch (Damaged e) {
      return null;
    }
  }

  /** Null for a view, and for a table of a later format version. */
  private static @Nullable TableMetadata asTable(String location, JsonNode json) {
    try {
      return TableMetadataParser.fromJson(location, json);
    } catch (RuntimeException e) {
      return null;
    }
  }
}
