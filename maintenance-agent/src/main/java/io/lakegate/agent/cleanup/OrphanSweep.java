package io.lakegate.agent.cleanup;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.Tables;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileInfo;
import org.jspecify.annotations.Nullable;

/** Finds and removes the files under a table's location that nothing refers to. */
public final class OrphanSweep {
  /** A younger file may belong to a write that has yet to commit. */
  public static final Duration MIN_AGE = Duration.ofDays(1);

  // A delete below both of these is never implausible.
  private static final int FEW_FILES = 100;
  private static final long FEW_BYTES = 100L << 20;

  /**
   * What a sweep found.
   *
   * @param listedBytes all that lies under the location, old metadata files aside
   */
  public record Found(Proof proof, long listedBytes) {
    public List<StoredFile> orphans() {
      return proof.free();
    }
  }

  private final TableName name;
  private final Table table;
  private final TableOperations operations;
  private final KnownTables knownTables;
  private final Cancellation cancellation;

  public OrphanSweep(
      TableName name, Table table, KnownTables knownTables, Cancellation cancellation) {
    this.name = name;
    this.table = table;
    this.operations = Tables.operations(table);
    this.knownTables = knownTables;
    this.cancellation = cancellation;
  }

  /**
   * Deletes nothing. Refuses whenever the listing and the metadata cannot both be trusted.
   *
   * @param below a folder inside the table's location to keep to; null for all of it
   * @param allowed without {@code below}, the folders to keep to; empty for all. Nothing outside
   *     the table's location is looked at.
   */
  public Found find(Instant olderThan, Instant now, @Nullable String below, List<String> allowed) {
    if (olderThan.isAfter(now.minus(MIN_AGE))) {
      throw new GatewayException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "older_than must be at least 24 hours ago: a younger file may belong to a write in progress");
    }
    TableMetadata before = operations.refresh();
    String root = Locations.key(before.location());
    if (below != null && !Locations.within(Locations.key(below), root)) {
      throw Deletion.refusal(below + " is not inside the table's location, " + before.location());
    }
    List<String> wanted =
        (below == null ? allowed : List.of(below)).stream().map(Locations::key).toList();
    Deletion.requireCollectable(before);
    knownTables.requireSoleName(name, before, cancellation);
    knownTables.requireSoleOwner(name, before, cancellation);

    // What is live before the listing must be in it. What is live after it must be spared too.
    ReachableFiles reachable = new ReachableFiles(table.io(), cancellation);
    Snapshot current = before.currentSnapshot();
    List<StoredFile> mustExist =
        reachable.add(before, id -> current != null && id == current.snapshotId());
    reachable.add(before, id -> true);
    Ownership ownership =
        new Ownership(
            new Ownership.Owner(name, before.location(), table.io(), false),
            operations::refresh,
            knownTables,
            cancellation);
    List<FileInfo> listing = ownership.listing();
    TableMetadata after = operations.current();
    if (!Objects.equals(before.uuid(), after.uuid())
        || !before.location().equals(after.location())) {
      throw Deletion.refusal("the table was replaced or moved during the listing");
    }
    Deletion.requireCollectable(after);
    reachable.add(after, id -> true);
    ownership.requireSoleTenant();

    Set<String> live = new HashSet<>(reachable.files().keySet());
    live.addAll(ForeignMetadata.logged(before));
    live.addAll(ForeignMetadata.logged(after));
    List<StoredFile> orphans = new ArrayList<>();
    for (FileInfo file : listing) {
      String key = Locations.key(file.location());
      // A time of zero or less means that the store did not give one.
      if (!live.contains(key)
          && Locations.within(key, root)
          && (wanted.isEmpty() || wanted.stream().anyMatch(each -> Locations.within(key, each)))
          && !isReserved(key.substring(root.length()))
          && file.createdAtMillis() > 0
          && file.createdAtMillis() < olderThan.toEpochMilli()) {
        orphans.add(new StoredFile(file.location(), StoredFile.Kind.ORPHAN, file.size()));
      }
    }
    requireAgreement(root, listing, mustExist, live, orphans);
    orphans.sort(Comparator.comparing(StoredFile::location));
    return new Found(
        ownership.prove(orphans),
        listing.stream()
            .filter(file -> !ForeignMetadata.isMetadata(file.location()))
            .mapToLong(FileInfo::size)
            .sum());
  }

  /** Deletes what was found at once, unless that is implausible. */
  public Deletion remove(Found found, double maxShare) {
    requirePlausible(found, maxShare);
    return found.proof().delete();
  }

  /** Refuses if what was found is more than {@code maxShare} of the location's bytes. */
  public void requirePlausible(Found found, double maxShare) {
    List<StoredFile> counted =
        found.orphans().stream()
            .filter(file -> !ForeignMetadata.isMetadata(file.location()))
            .toList();
    long bytes = StoredFile.bytes(counted);
    if ((counted.size() >= FEW_FILES || bytes >= FEW_BYTES)
        && bytes > maxShare * found.listedBytes()) {
      throw Deletion.refusal(
          "implausibly, "
              + counted.size()
              + " files with "
              + 100 * bytes / found.listedBytes()
              + "% of the location's bytes look orphaned; check them with dry_run => true, then"
              + " pass max_percent or raise the policy's max-orphan-share");
    }
    cancellation.throwIfCancelled();
  }

  /**
   * Names that other tools keep for themselves, such as {@code _delta_log} and {@code .crc} files.
   */
  private static boolean isReserved(String path) {
    return path.endsWith("/version-hint.text")
        || Stream.of(path.split("/", -1)).anyMatch(OtherFormats::isHidden);
  }

  private static void requireAgreement(
      String root,
      List<FileInfo> listing,
      List<StoredFile> mustExist,
      Set<String> live,
      List<StoredFile> orphans) {
    Set<String> listed =
        listing.stream().map(file -> Locations.key(file.location())).collect(Collectors.toSet());
    Map<String, String> unlisted = new HashMap<>();
    live.stream()
        .filter(key -> !listed.contains(key))
        .forEach(key -> unlisted.put(Locations.fileName(key), key));
    for (StoredFile orphan : orphans) {
      String twin = unlisted.get(Locations.fileName(Locations.key(orphan.location())));
      if (twin != null) {
        throw Deletion.refusal(
            "the listing does not match the metadata: "
                + orphan.location()
                + " may be the live file "
                + twin);
      }
    }
    for (StoredFile file : mustExist) {
      String key = Locations.key(file.location());
      if (Locations.within(key, root) && !listed.contains(key)) {
        throw Deletion.refusal(
            "the listing does not match the metadata: it lacks the live file " + file.location());
      }
    }
  }
}
