package io.lakegate.agent.cleanup;

import com.fasterxml.jackson.core.JacksonException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;

/** Looks in a listing for signs of a table that no configured catalog knows. */
final class ForeignMetadata {
  /** A table that is in use has some of the newest files, and an abandoned one the oldest. */
  private static final int READ_AT_EACH_END = 10;

  private ForeignMetadata() {}

  static boolean isMetadata(String location) {
    return location.endsWith(".metadata.json") || location.endsWith(".metadata.json.gz");
  }

  /** The keys of the table's metadata file and of those in its log. */
  static Set<String> own(TableMetadata table) {
    Set<String> own = new HashSet<>();
    own.add(Locations.key(table.metadataFileLocation()));
    table.previousFiles().forEach(entry -> own.add(Locations.key(entry.file())));
    return own;
  }

  /** {@code table} must have been loaded after the listing was made. */
  static void requireNone(TableMetadata table, FileIO io, Collection<FileInfo> listing) {
    Set<String> own = own(table);
    Map<String, List<FileInfo>> byFolder =
        listing.stream()
            .filter(
                file ->
                    isMetadata(file.location()) && !own.contains(Locations.key(file.location())))
            .sorted(Comparator.comparingLong(FileInfo::createdAtMillis))
            .collect(
                Collectors.groupingBy(file -> Locations.parent(Locations.key(file.location()))));
    Set<String> ownFolders = own.stream().map(Locations::parent).collect(Collectors.toSet());
    byFolder.forEach(
        (folder, files) -> {
          if (!ownFolders.contains(folder)) {
            throw Deletion.refusal(
                "another table is nested in the table's location, with its metadata in " + folder);
          }
          for (int i = 0; i < files.size(); i++) {
            if (i < READ_AT_EACH_END || i >= files.size() - READ_AT_EACH_END) {
              read(io, files.get(i).location()).ifPresent(other -> requireOwn(table, own, other));
            }
          }
        });
  }

  private static void requireOwn(TableMetadata table, Set<String> own, TableMetadata other) {
    if (other.uuid() != null && !other.uuid().equals(table.uuid())) {
      throw Deletion.refusal(
          "the table's location is shared with another table, or a dropped one, whose metadata is "
              + other.metadataFileLocation());
    }
    // A failed commit builds on one of the table's own versions. A copy's second commit does not.
    if (!other.previousFiles().isEmpty()) {
      TableMetadata.MetadataLogEntry base =
          other.previousFiles().get(other.previousFiles().size() - 1);
      long logStart =
          table.previousFiles().isEmpty()
              ? table.lastUpdatedMillis()
              : table.previousFiles().get(0).timestampMillis();
      if (base.timestampMillis() > logStart && !own.contains(Locations.key(base.file()))) {
        throw Deletion.refusal(
            "the table's location is shared with a copy that another catalog commits to: see "
                + other.metadataFileLocation());
      }
    }
  }

  /** Empty for a file that has gone since, or that a crash left half written. */
  private static Optional<TableMetadata> read(FileIO io, String location) {
    try {
      return Optional.of(TableMetadataParser.read(io, location));
    } catch (NotFoundException | IllegalArgumentException e) {
      return Optional.empty();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof JacksonException) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
