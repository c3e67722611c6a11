package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.TablePointer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/**
 * The proof that files are one table's alone, which every deletion needs. It looks at all that lies
 * in the table's location, and at all that any known table refers to.
 */
final class Ownership {
  private final TableName name;
  private final FileIO io;
  private final KnownTables knownTables;
  private final Cancellation cancellation;
  private final String root;
  private final Set<String> folders;
  private final List<FileInfo> listing;
  private final OtherFormats formats;
  private final ForeignMetadata metadata;

  /** A table whose files are in question. */
  record Owner(TableName name, String location, FileIO io, boolean dropped) {}

  /**
   * Lists the location.
   *
   * @param state gives the table's metadata after the listing; null if it has none any more
   */
  Ownership(
      Owner owner,
      Supplier<@Nullable TableMetadata> state,
      KnownTables knownTables,
      Cancellation cancellation) {
    this.name = owner.name();
    this.io = owner.io();
    this.knownTables = knownTables;
    this.cancellation = cancellation;
    this.root = Locations.key(owner.location());
    this.listing =
        MetadataFiles.list(io, owner.location(), cancellation).stream()
            .filter(file -> !TrashFolder.holds(file.location()))
            .toList();
    TableMetadata table = state.get();
    this.folders = table == null ? Set.of(root) : Locations.folders(table);
    Set<String> written = new HashSet<>(folders);
    written.add(root + "/data");
    this.formats = new OtherFormats(root, written, listing);
    this.metadata = new ForeignMetadata(table, owner.dropped(), io, listing, cancellation);
  }

  /** Without what lies in the trash. */
  List<FileInfo> listing() {
    return listing;
  }

  /** The metadata files in the listing that are the table's, however old. */
  Set<String> ownMetadata() {
    return metadata.own;
  }

  /** Imported files lie elsewhere, and may have an owner that nothing shows. */
  boolean isInOwnFolder(String location) {
    String key = Locations.key(location);
    return folders.stream().anyMatch(folder -> Locations.within(key, folder));
  }

  /**
   * Refuses if a file that the table does not name may be that of someone who shares its location.
   */
  void requireSoleTenant() {
    formats
        .ownerOf(root)
        .ifPresent(
            format -> {
              throw Deletion.refusal("the table's location is also that of " + format);
            });
    Set<String> trashed = metadata.foreignTables.isEmpty() ? Set.of() : knownTables.trashed();
    metadata.foreignTables.stream()
        .filter(foreign -> !trashed.contains(foreign.tableId()))
        .min(Comparator.comparing(ForeignMetadata.ForeignTable::location))
        .ifPresent(
            foreign -> {
              throw Deletion.refusal(foreign.finding());
            });
  }

  /**
   * Divides files into those that may go and those that must stay. It holds for this moment only.
   */
  Proof prove(List<StoredFile> files) {
    return prove(files, referrer -> false);
  }

  /** As {@link #prove(List)}, for those files of the listing whose locations pass a test. */
  Proof proveListed(Predicate<String> wanted) {
    return prove(
        listing.stream()
            .filter(file -> wanted.test(file.location()))
            .map(file -> new StoredFile(file.location(), StoredFile.Kind.ORPHAN, file.size()))
            .toList());
  }

  /** As {@link #prove(List)}, as if the {@code leaving} referrers had gone. */
  Proof prove(List<StoredFile> files, Predicate<Referrer> leaving) {
    Map<StoredFile, String> kept = new HashMap<>();
    for (StoredFile file : files) {
      String key = Locations.key(file.location());
      formats
          .ownerOf(key)
          .or(() -> Optional.of("a view").filter(view -> metadata.views.contains(key)))
          .ifPresent(owner -> kept.put(file, owner));
    }
    List<StoredFile> open = files.stream().filter(file -> !kept.containsKey(file)).toList();
    if (!open.isEmpty()) {
      List<Referrer> foreignTables =
          metadata.foreignTables.stream()
              .map(
                  foreign ->
                      new Referrer(
                          Referrer.Kind.FOREIGN,
                          new TablePointer(name, null, foreign.location(), io, null)))
              .toList();
      knownTables
          .referrersOf(name, open, foreignTables, leaving, cancellation)
          .forEach((file, referrer) -> kept.put(file, referrer.toString()));
    }
    return new Proof(
        name,
        io,
        files.stream().filter(file -> !kept.containsKey(file)).toList(),
        kept,
        cancellation);
  }
}
