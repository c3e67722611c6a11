package io.lakegate.agent.cleanup;

import io.lakegate.agent.cleanup.MetadataFiles.Damaged;
import io.lakegate.agent.store.TrashEntry;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.LakeCatalog;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TablePointer;
import io.lakegate.lake.catalog.TableState;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every table that the gateway knows of: where it keeps its files, and which it refers to. */
public final class KnownTables {
  private static final Logger LOG = LoggerFactory.getLogger(KnownTables.class);
  private static final int ATTEMPTS = 3;

  /**
   * Where a table writes.
   *
   * @param folders as they are spelt, and as links resolve
   */
  private record Claim(String tableId, Set<String> folders) {
    static Claim of(TableMetadata table) {
      Set<String> folders = Locations.folders(table);
      folders.addAll(folders.stream().map(Locations::resolved).toList());
      return new Claim(TableState.idOf(table), folders);
    }
  }

  private final Lakehouse lake;
  private final Supplier<List<TrashEntry>> trash;
  private final References references = new References();
  private final ImmutableFileCache<Claim> claimsByFile =
      new ImmutableFileCache<>(
          claim -> 200 + claim.folders().stream().mapToInt(folder -> 80 + folder.length()).sum());

  // These two are only for refusing early, with a plain reason. A proof never rests on them.
  private final Map<TableName, Claim> noted = new ConcurrentHashMap<>();
  private volatile @Nullable Map<TableName, Claim> recent;

  public KnownTables(Lakehouse lake, Supplier<List<TrashEntry>> trash) {
    this.lake = lake;
    this.trash = trash;
  }

  /** Takes in a state that was loaded anyway. */
  public void note(TableState table) {
    noted.put(
        table.name(),
        claimsByFile.get(
            table.name().catalog(),
            String.valueOf(table.metadata().metadataFileLocation()),
            () -> Claim.of(table.metadata())));
  }

  /** Makes the next check look at every table again. */
  public void forget() {
    noted.clear();
    recent = null;
  }

  /** Whether some configured catalog has this table, under any name. */
  public boolean isRegistered(String tableId, Cancellation cancellation) {
    return objection(
            (other, claim) -> Optional.of("").filter(any -> claim.tableId().equals(tableId)),
            cancellation)
        .isPresent();
  }

  /** Refuses if the table is also registered under another name, whose history may differ. */
  void requireSoleName(TableName name, TableMetadata table, Cancellation cancellation) {
    requireVisibleBranches(name);
    String id = TableState.idOf(table);
    refuseIf(
        (other, claim) ->
            claim.tableId().equals(id) && !other.equals(name)
                ? Optional.of(
                    "the table shares its files with "
                        + other
                        + ", which was registered from the same metadata")
                : Optional.empty(),
        cancellation);
  }

  /** Refuses if another table's folder is this one's, or lies inside or around it. */
  void requireSoleOwner(TableName name, TableMetadata table, Cancellation cancellation) {
    String own = Locations.resolved(Locations.key(table.location()));
    refuseIf(
        (other, claim) -> {
          if (other.equals(name)
              || claim.folders().stream()
                  .noneMatch(
                      folder -> Locations.within(folder, own) || Locations.within(own, folder))) {
            return Optional.empty();
          }
          return Optional.of(
              claim.folders().contains(own)
                  ? "the table's location is shared with " + other
                  : "the locations of the table and of " + other + " are nested");
        },
        cancellation);
  }

  private void refuseIf(
      BiFunction<TableName, Claim, Optional<String>> check, Cancellation cancellation) {
    objection(check, cancellation)
        .ifPresent(
            why -> {
              throw Deletion.refusal(why);
            });
  }

  /** One that the recent claims raise counts only if the catalogs confirm it. */
  private Optional<String> objection(
      BiFunction<TableName, Claim, Optional<String>> check, Cancellation cancellation) {
    Function<Map<TableName, Claim>, Optional<String>> first =
        claims ->
            claims.entrySet().stream()
                .flatMap(each -> check.apply(each.getKey(), each.getValue()).stream())
                .findFirst();
    if (recent == null && hasNotedAll()) {
      recent = Map.copyOf(noted);
    }
    Map<TableName, Claim> known = recent;
    return known != null && first.apply(known).isEmpty()
        ? Optional.empty()
        : first.apply(claims(cancellation));
  }

  /** A pass has just looked at every table, unless some could not be read. */
  private boolean hasNotedAll() {
    try {
      return !noted.isEmpty() && noted.keySet().containsAll(lake.tables());
    } catch (GatewayException e) {
      return false;
    }
  }

  /** The ids of the tables that can be restored. */
  Set<String> trashed() {
    return trash.get().stream()
        .filter(TrashEntry::holdsTable)
        .map(TrashEntry::tableId)
        .collect(Collectors.toSet());
  }

  /**
   * Asks every catalog, now, which of a table's files are referred to.
   *
   * @param ignored the referrers that are giving the files up
   */
  Map<StoredFile, Referrer> referrersOf(
      TableName owner,
      List<StoredFile> files,
      List<Referrer> foreignTables,
      Predicate<Referrer> ignored,
      Cancellation cancellation) {
    requireVisibleBranches(owner);
    for (int attempt = 1; ; attempt++) {
      // A table that is dropped or restored meanwhile is in one of the three.
      Set<Referrer> referrers = new LinkedHashSet<>(inTrash());
      referrers.addAll(inCatalogs(cancellation));
      referrers.addAll(inTrash());
      referrers.addAll(foreignTables);
      referrers.removeIf(ignored);
      try {
        return references.find(files, List.copyOf(referrers), cancellation);
      } catch (GatewayException e) {
        // A neighbour's own clean-up may have deleted the manifest since its state was read.
        if (attempt == ATTEMPTS || !(e.getCause() instanceof Damaged)) {
          throw e;
        }
      }
    }
  }

  private void requireVisibleBranches(TableName name) {
    if (lake.source(name.catalog()).hidesBranches()) {
      throw Deletion.refusal(
          "Nessie's other branches cannot be seen through its Iceberg REST API; give catalog \""
              + name.catalog()
              + "\" the type nessie");
    }
  }

  private List<Referrer> inTrash() {
    return trash.get().stream()
        .filter(entry -> entry.holdsTable() && lake.catalogs().contains(entry.table().catalog()))
        .map(
            entry ->
                new Referrer(
                    Referrer.Kind.TRASH,
                    new TablePointer(
                        entry.table(),
                        null,
                        entry.metadataFile(),
                        asking(entry.table().catalog(), LakeCatalog::io),
                        null)))
        .toList();
  }

  private List<Referrer> inCatalogs(Cancellation cancellation) {
    return lake.catalogs().stream()
        .flatMap(
            catalog ->
                asking(catalog, source -> lake.pointers(catalog, cancellation::throwIfCancelled))
                    .stream())
        .map(
            table ->
                new Referrer(
                    table.branch() == null ? Referrer.Kind.TABLE : Referrer.Kind.BRANCH, table))
        .toList();
  }

  private <T> T asking(String catalog, Function<LakeCatalog, T> question) {
    try {
      return question.apply(lake.source(catalog));
    } catch (RuntimeException e) {
      throw unknown("a table of catalog \"" + catalog + "\"", e);
    }
  }

  private Map<TableName, Claim> claims(Cancellation cancellation) {

    Map<TableName, Claim> claims = new ConcurrentHashMap<>();
    Parallel.forEach(
        inCatalogs(cancellation).stream()
            .filter(referrer -> referrer.kind() == Referrer.Kind.TABLE)
            .toList(),
        cancellation::throwIfCancelled,
        referrer ->
            reading(
                referrer,
                () ->
                    claim(referrer)
                        .ifPresent(claim -> claims.put(referrer.table().name(), claim))));
    recent = claims;
    return claims;
  }

  private Optional<Claim> claim(Referrer referrer) {
    try {
      return Optional.of(
          claimsByFile.get(
              referrer.table().name().catalog(),
              referrer.table().metadataFile(),
              () -> Claim.of(referrer.metadata())));
    } catch (Damaged e) {
      LOG.debug(
          "The location of {} is unknown", referrer, e); // Its manifests still keep its files.
      return Optional.empty();
    }
  }

  /** Turns a failure to read a referrer into a refusal that names it. */
  static void reading(Referrer referrer, Runnable read) {
    try {
      read.run();
    } catch (RuntimeException e) {
      if (referrer.kind() == Referrer.Kind.TRASH && StorageErrors.isClosedToUs(e)) {
        // Credentials that a catalog vends end with the table, and that must not stop all clean-up.
        LOG.warn(
            "{} cannot be read with its catalog's credentials, so what it borrows is not kept for it",
            referrer);
        return;
      }
      throw unknown(referrer.toString(), e);
    }
  }

  private static GatewayException unknown(String who, RuntimeException failure) {
    GatewayException shown = StorageErrors.translate(failure);
    if (shown.code() == ErrorCode.QUERY_CANCELED) {
      return shown;
    }
    LOG.warn("It is not known which files {} refers to: {}", who, failure.toString());
    // A path may tell a partition's value, so only the log has it.
    String why =
        failure instanceof Damaged
            ? "one of its manifests is missing or unreadable, as the server's log shows; repair or drop that table"
            : shown.getMessage();
    return new GatewayException(
        ErrorCode.NOT_IN_PREREQUISITE_STATE,
        "nothing was deleted: it is not known whether " + who + " shares its files: " + why,
        failure);
  }
}
