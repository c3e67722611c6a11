package io.lakegate.engine.snowflake;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.remote.Connector.Lookup;
import io.lakegate.engine.remote.Names;
import io.lakegate.lake.scan.FileScan;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Which tables Snowflake can read. It cannot be told to read a given snapshot and follows the
 * catalog with a lag, so its view must be the planned one both before a query and after it.
 */
final class SnowflakeTables {
  /** How long a view that was found wanting is believed. */
  private static final Duration RECHECK = Duration.ofSeconds(5);

  private static final int MAX_FORMAT_VERSION = 2;

  private record Seen(Optional<TableView> view, List<String> columns, Instant at) {}

  private final InstantSource clock;
  private final Cache<TableName, Seen> seen = Caffeine.newBuilder().maximumSize(10_000).build();

  SnowflakeTables(InstantSource clock) {
    this.clock = clock;
  }

  Optional<String> refusal(FileScan scan, String database, Lookup lookup) {
    return unreadable(scan)
        .or(
            () ->
                scan.snapshotId().isEmpty()
                    ? Optional.empty()
                    : mismatch(scan, look(scan, database, lookup)))
        .map(why -> about(scan, why));
  }

  private static String about(FileScan scan, String why) {
    return "table \"" + scan.table().name() + "\" " + why;
  }

  private static Optional<String> unreadable(FileScan scan) {
    for (TableColumn column : scan.scan().projected()) {
      if (SnowflakeSql.carrier(column.type()).isEmpty()) {
        return Optional.of(
            "has a column \""
                + column.name()
                + "\" of type "
                + column.type()
                + ", which Snowflake cannot deliver");
      }
    }
    Snapshot snapshot = scan.table().snapshot(scan.scan().table().version());
    int format = scan.table().metadata().formatVersion();
    if (snapshot == null) {
      return Optional.empty();
    } else if (!snapshot.equals(scan.table().metadata().currentSnapshot())
        || scan.schema().schemaId() != scan.table().metadata().currentSchemaId()) {
      return Optional.of("is read at another version than its current one");
    } else if (format > MAX_FORMAT_VERSION) {
      return Optional.of("is in Iceberg format " + format);
    } else if (hasEqualityDeletes(scan, snapshot)) {
      return Optional.of("has equality deletes, which Snowflake does not apply");
    }
    return Names.clash(scan.schema())
        .map(column -> "has columns that differ only by case, such as \"" + column + "\"");
  }

  /** One anywhere in the table stops Snowflake's refresh, but a summary need not give totals. */
  private static boolean hasEqualityDeletes(FileScan scan, Snapshot snapshot) {
    String total =
        snapshot.summary() == null
            ? null
            : snapshot.summary().get(SnapshotSummary.TOTAL_EQ_DELETES_PROP);
    return (total != null && !total.equals("0"))
        || scan.deleteFiles().stream()
            .anyMatch(file -> file.content() == FileContent.EQUALITY_DELETES);
  }

  /** A view that matches is kept however old it is, since {@link #doubt} checks it again. */
  private Seen look(FileScan scan, String database, Lookup lookup) {
    TableName table = scan.table().name();
    Instant now = clock.instant();
    Seen last = seen.getIfPresent(table);
    if (last != null
        && (mismatch(scan, last).isEmpty()
            || Duration.between(last.at(), now).abs().compareTo(RECHECK) < 0)) {
      return last;
    }
    Seen fresh =
        lookup.run(
            statement -> {
              Optional<TableView> view = TableView.find(statement, database, table);
              return new Seen(
                  view, view.isPresent() ? view.get().columns(statement) : List.of(), now);
            });
    seen.put(table, fresh);
    return fresh;
  }

  private static Optional<String> mismatch(FileScan scan, Seen found) {
    List<String> ours = scan.schema().columns().stream().map(NestedField::name).toList();
    return staleness(scan, found.view())
        .or(
            () ->
                folded(ours).equals(folded(found.columns()))
                    ? Optional.empty()
                    : Optional.of("has other columns in Snowflake than in the catalog"));
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(name -> name.toUpperCase(Locale.ROOT)).toList();
  }

  private static Optional<String> staleness(FileScan scan, Optional<TableView> found) {
    if (found.isEmpty()) {
      return Optional.of("is not known to Snowflake");
    }
    TableView view = found.get();
    String planned = Long.toString(scan.snapshotId().orElseThrow());
    if (view.snapshotId().isEmpty()) {
      return Optional.of("is at an unknown snapshot in Snowflake; turn on AUTO_REFRESH for it");
    } else if (!view.snapshotId().equals(planned)) {
      return Optional.of(
          "is stale in Snowflake: at snapshot " + view.snapshotId() + ", not " + planned);
    }
    // Unless Snowflake names its schema, only one that came with the snapshot is sure to be there.
    String schema =
        view.schemaId().isEmpty()
            ? String.valueOf(scan.table().metadata().currentSnapshot().schemaId())
            : view.schemaId();
    return schema.equals(Integer.toString(scan.schema().schemaId()))
        ? Optional.empty()
        : Optional.of("is stale in Snowflake: its columns have changed since");
  }

  String relation(FileScan scan, String database, Lookup lookup) {
    Seen found = scan.snapshotId().isEmpty() ? null : look(scan, database, lookup);
    Optional<String> changed = found == null ? Optional.empty() : mismatch(scan, found);
    if (changed.isPresent()) {
      throw new GatewayException(ErrorCode.ENGINE_UNAVAILABLE, about(scan, changed.get()));
    }
    StringJoiner select = new StringJoiner(", ", "(SELECT ", "").setEmptyValue("(SELECT 1 AS one");
    for (TableColumn column : scan.scan().projected()) {
      int position = scan.schema().columns().indexOf(scan.schema().findField(column.id()));
      String value =
          found == null
              ? "CAST(NULL AS " + SnowflakeSql.carrier(column.type()).orElseThrow() + ")"
              : Quoting.identifier(found.columns().get(position));
      select.add(value + " AS " + TableScan.columnAlias(column.id()));
    }
    return select
        + (found == null ? " WHERE false)" : " FROM " + found.view().orElseThrow().name() + ")");
  }

  Optional<String> doubt(FileScan scan, String database, Lookup lookup) {
    if (scan.snapshotId().isEmpty()) {
      return Optional.empty();
    }
    TableName table = scan.table().name();
    if (staleness(scan, lookup.run(statement -> TableView.find(statement, database, table)))
        .isEmpty()) {
      return Optional.empty();
    }
    seen.invalidate(table);
    return Optional.of(about(scan, "changed in Snowflake while the query ran"));
  }
}
