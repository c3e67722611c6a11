package io.lakegate.lake.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.table.TableName;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.jspecify.annotations.Nullable;

/** The tables of one catalog, each checked against it at most once per refresh interval. */
public final class TableCache {
  /** A catalog vends storage credentials only when a table is loaded, and they expire. */
  private static final Duration RELOAD_AFTER = Duration.ofMinutes(5);

  private record Entry(
      TableOperations operations, TableState state, Instant checkedAt, Instant loadedAt) {}

  /** Operations that only their holder uses, and the state that they have. */
  public record Handle(TableOperations operations, TableState state, Instant loadedAt) {}

  private record Failure(long atNanos, RuntimeException cause) {}

  private final LakeCatalog catalog;
  private final FileCache files;
  private final Duration refresh;
  private final InstantSource clock;
  private final Cache<TableName, Entry> entries =
      Caffeine.newBuilder()
          .maximumWeight(Runtime.getRuntime().maxMemory() / 10)
          .weigher((TableName name, Entry entry) -> estimatedBytes(entry.state().metadata()))
          .build();

  private final Cache<TableName, Failure> failures =
      Caffeine.newBuilder().expireAfterWrite(Duration.ofMinutes(1)).build();

  public TableCache(LakeCatalog catalog, FileCache files, Duration refresh, InstantSource clock) {
    this.files = files;
    this.catalog = catalog;
    this.refresh = refresh;
    this.clock = clock;
  }

  private static int estimatedBytes(TableMetadata metadata) {
    int columns = metadata.schemas().size() * metadata.schema().columns().size();
    return 30_000 + 500 * columns + 3_000 * metadata.snapshots().size();
  }

  public Optional<TableState> get(TableName name) {
    Instant now = clock.instant();
    Entry entry = entries.getIfPresent(name);
    if (entry == null || !isFresh(entry, now)) {
      // An invalidation waits for this computation, so a state read before a commit cannot outlive
      // it.
      long asked = System.nanoTime();
      entry =
          catalog.cancellable(
              () ->
                  entries
                      .asMap()
                      .compute(
                          name,
                          (key, old) ->
                              unlessFailedSince(asked, key, () -> renewed(key, old, now))));
    }
    return Optional.ofNullable(entry).map(Entry::state);
  }

  /**
   * Those who waited behind a load that timed out share its failure, rather than time out in turn.
   */
  private @Nullable Entry unlessFailedSince(
      long asked, TableName name, Supplier<@Nullable Entry> load) {
    Failure failure = failures.getIfPresent(name);
    if (failure != null && failure.atNanos() - asked > 0) {
      throw failure.cause();
    }
    try {
      return load.get();
    } catch (RuntimeException e) {
      failures.put(name, new Failure(System.nanoTime(), e));
      throw e;
    }
  }

  /**
   * A table at its newest state, for a commit. It takes the cache's own operations, which have
   * parsed the metadata already: that is most of a small commit to a table with a long history.
   */
  public Optional<Handle> checkOut(TableName name) {
    Entry old = entries.asMap().remove(name);
    Entry now =
        renewed(
            name,
            old == null ? null : stale(old.operations(), old.state(), old.loadedAt()),
            clock.instant());
    if (now == null) {
      return Optional.empty();
    }
    // Iceberg commits only on the very object that its operations hold.
    TableState state = new TableState(name, now.operations().current(), now.state().io());
    return Optional.of(new Handle(now.operations(), state, now.loadedAt()));
  }

  /** The next reader refreshes it. */
  public void checkIn(TableName name, Handle handle) {
    entries.put(name, stale(handle.operations(), handle.state(), handle.loadedAt()));
  }

  private static Entry stale(TableOperations operations, TableState state, Instant loadedAt) {
    return new Entry(operations, state, Instant.MAX, loadedAt);
  }

  /** The next reader asks the catalog whether the table has changed. */
  public void expire(TableName name) {
    entries
        .asMap()
        .computeIfPresent(name, (key, old) -> stale(old.operations(), old.state(), old.loadedAt()));
  }

  public void invalidate(TableName name) {
    entries.invalidate(name);
  }

  /** A clock that was set back says nothing about age. */
  private boolean isFresh(Entry entry, Instant now) {
    return !now.isBefore(entry.checkedAt()) && now.isBefore(entry.checkedAt().plus(refresh));
  }

  private @Nullable Entry renewed(TableName name, @Nullable Entry old, Instant now) {
    if (old != null) {
      if (isFresh(old, now)) {
        return old;
      }
      TableMetadata metadata =
          Duration.between(old.loadedAt(), now).abs().compareTo(RELOAD_AFTER) < 0
              ? refreshed(old.operations())
              : null;
      if (metadata != null) {
        TableMetadata known = old.state().metadata();
        boolean same =
            Objects.equals(metadata.metadataFileLocation(), known.metadataFileLocation())
                && metadata.lastUpdatedMillis() == known.lastUpdatedMillis();
        return new Entry(
            old.operations(),
            same ? old.state() : new TableState(name, metadata, old.state().io()),
            now,
            old.loadedAt());
      }
    }
    return catalog
        .load(name)
        .map(
            table ->
                new Entry(
                    table.operations(),
                    new TableState(
                        name,
                        table.operations().current(),
                        new TableStorage(name.catalog(), table::io, files)),
                    now,
                    now))
        .orElse(null);
  }

  /** Null when the table is gone, or when Iceberg finds another under its name. */
  private static @Nullable TableMetadata refreshed(TableOperations operations) {
    try {
      return operations.refresh();
    } catch (NoSuchTableException | IllegalStateException e) {
      return null;
    }
  }
}
