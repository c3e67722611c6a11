package io.lakegate.agent.cleanup;

import io.lakegate.agent.cleanup.MetadataFiles.Damaged;
import io.lakegate.agent.store.TrashEntry;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/** Frees the space of one entry of the trash. After a crash or a failure it can run again. */
public final class Purge {
  /** How far a store's clock may be ahead of ours. */
  private static final Duration SKEW = Duration.ofMinutes(15);

  private final TrashEntry entry;
  private final FileIO io;
  private final KnownTables knownTables;
  private final Cancellation cancellation;

  public Purge(TrashEntry entry, FileIO io, KnownTables knownTables, Cancellation cancellation) {
    this.entry = entry;
    this.io = io;
    this.knownTables = knownTables;
    this.cancellation = cancellation;
  }

  /**
   * Deletes swept files. One that a table has come to refer to goes back to its place instead.
   *
   * @param live the table that they were swept from, if it still exists
   * @param begin runs before the first change
   */
  public Deletion files(Supplier<@Nullable TableMetadata> live, Instant now, Runnable begin) {
    TrashFolder folder = new TrashFolder(io, entry.location(), entry.id());
    Proof proof = ownership(entry.location(), false, live).prove(folder.files(cancellation));
    begin.run();
    Deletion deletion = proof.purge(folder, now);
    folder.tidy();
    return deletion;
  }

  /**
   * Deletes what a dropped table's metadata names in its own folders.
   *
   * @param remains the files that an earlier run had to keep, and that no manifest may name any
   *     more
   * @param begin takes the files that must be kept, before the first is deleted
   */
  public Deletion table(List<String> remains, Consumer<List<String>> begin) {
    TableMetadata table = metadata();
    // A table that has been registered again has the files, and its own clean-up.
    if ((table == null && remains.isEmpty())
        || knownTables.isRegistered(entry.tableId(), cancellation)) {
      begin.accept(List.of());
      return Deletion.NONE;
    }
    Ownership ownership = ownership(entry.location(), true, () -> table);
    Map<String, StoredFile.Kind> named = table == null ? new LinkedHashMap<>() : named(table);
    named.keySet().removeIf(location -> !ownership.isInOwnFolder(location));
    remains.forEach(location -> named.putIfAbsent(location, StoredFile.Kind.DATA));
    ownership
        .ownMetadata()
        .forEach(location -> named.putIfAbsent(location, StoredFile.Kind.ORPHAN));
    Set<String> left = remains.stream().map(Locations::key).collect(Collectors.toSet());
    Proof proof =
        ownership.prove(
            existing(named, ownership.listing()),
            referrer ->
                isSelf(referrer)
                    || (referrer.kind() == Referrer.Kind.FOREIGN
                        && left.contains(Locations.key(referrer.table().metadataFile()))));
    begin.accept(proof.kept().stream().map(StoredFile::location).toList());
    Deletion deletion = proof.delete();
    if (deletion.failed() == 0) {
      deleteChecksums(ownership, deletion);
      TrashFolder.removeIfEmpty(entry.location());
    }
    return deletion;
  }

  /** Deletes what nobody refers to in a folder that one piece of work made for itself. */
  public static Deletion folder(TableName name, FileIO io, String folder, KnownTables knownTables) {
    Ownership ownership =
        new Ownership(
            new Ownership.Owner(name, folder, io, false),
            () -> null,
            knownTables,
            new Cancellation());
    Deletion deletion = ownership.proveListed(location -> true).delete();
    TrashFolder.removeIfEmpty(folder);
    return deletion;
  }

  private boolean isSelf(Referrer referrer) {
    return referrer.kind() == Referrer.Kind.TRASH
        && referrer.table().name().equals(entry.table())
        && referrer.table().metadataFile().equals(entry.metadataFile());
  }

  private Ownership ownership(
      String location, boolean dropped, Supplier<@Nullable TableMetadata> state) {
    return new Ownership(
        new Ownership.Owner(entry.table(), location, io, dropped),
        state,
        knownTables,
        cancellation);
  }

  private @Nullable TableMetadata metadata() {
    try {
      return MetadataFiles.table(io, entry.metadataFile());
    } catch (Damaged e) {
      return null;
    }
  }

  /** What is damaged was deleted by an earlier run, or names nothing that can be known. */
  private Map<String, StoredFile.Kind> named(TableMetadata table) {
    Map<String, StoredFile.Kind> named = new LinkedHashMap<>();
    for (Snapshot snapshot : table.snapshots()) {
      for (MetadataFiles.Manifest manifest :
          unlessDamaged(() -> MetadataFiles.manifests(io, snapshot))) {
        if (named.put(manifest.location(), StoredFile.Kind.MANIFEST) == null) {
          unlessDamaged(() -> MetadataFiles.files(io, manifest))
              .forEach(file -> named.put(file, StoredFile.Kind.DATA));
        }
      }
    }
    MetadataFiles.named(table).forEach(file -> named.put(file.location(), file.kind()));
    return named;
  }

  private <T> List<T> unlessDamaged(Supplier<List<T>> read) {
    cancellation.throwIfCancelled();
    try {
      return read.get();
    } catch (Damaged e) {
      return List.of();
    }
  }

  /** Leaves out what has gone, and what someone has written at one of the paths since the drop. */
  private List<StoredFile> existing(Map<String, StoredFile.Kind> named, List<FileInfo> listing) {
    Map<String, FileInfo> listed = new HashMap<>();
    listing.forEach(file -> listed.put(Locations.key(file.location()), file));
    String root = Locations.key(entry.location());
    Map<String, StoredFile> files = new LinkedHashMap<>();
    named.forEach(
        (location, kind) -> {
          String key = Locations.key(location);
          FileInfo file = listed.get(key);
          if (file == null
              ? !Locations.within(key, root) || !Locations.resolved(key).equals(key)
              : file.createdAtMillis() <= entry.removedAt().plus(SKEW).toEpochMilli()) {
            files.putIfAbsent(key, new StoredFile(location, kind, file == null ? 0 : file.size()));
          }
        });
    return List.copyOf(files.values());
  }

  /** Hadoop writes {@code .x.crc} beside each {@code x}. */
  private void deleteChecksums(Ownership ownership, Deletion deletion) {
    Set<String> checksums =
        deletion.files().stream()
            .map(file -> Locations.key(file.location()))
            .map(
                key ->
                    Locations.parent(key) + "/." + key.substring(key.lastIndexOf('/') + 1) + ".crc")
            .collect(Collectors.toSet());
    ownership.proveListed(location -> checksums.contains(Locations.key(location))).delete();
  }
}
