package io.lakegate.lake;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import io.lakegate.lake.catalog.TableState;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/**
 * Each snapshot of a commit to several tables names the others in its summary. So a reader in
 * another process, whose tables were loaded at different times, can tell that it holds half of one.
 */
final class Companions {
  static final String PROPERTY = "lakegate.committed-with";

  /** The snapshot that a table was given, and when the table had last changed before. */
  record Companion(String tableId, long snapshotId, long baseMillis) {
    /** The time tells a table that is behind from one that has lost the snapshot to expiry. */
    boolean isMissingFrom(TableMetadata table) {
      return table.lastUpdatedMillis() <= baseMillis && table.snapshot(snapshotId) == null;
    }
  }

  private static final LoadingCache<TableState, Map<String, Companion>> KNOWN =
      Caffeine.newBuilder().weakKeys().build(Companions::read);

  private Companions() {}

  static Map<String, String> summary(List<Companion> all) {
    return Map.of(
        PROPERTY,
        all.stream()
            .map(each -> each.snapshotId() + " " + each.baseMillis() + " " + each.tableId())
            .collect(Collectors.joining("\n")));
  }

  /** For each table, the latest commit that it shares with this state. */
  static Map<String, Companion> of(TableState table) {
    return KNOWN.get(table);
  }

  private static Map<String, Companion> read(TableState table) {
    TableMetadata metadata = table.metadata();
    Map<String, Companion> latest = new HashMap<>();
    Snapshot each = metadata.currentSnapshot();
    while (each != null) {
      String list = each.summary() == null ? "" : each.summary().getOrDefault(PROPERTY, "");
      list.lines()
          .filter(line -> line.matches("\\d{1,19} \\d{1,18} .+"))
          .map(line -> line.split(" ", 3))
          .forEach(
              parts ->
                  latest.putIfAbsent(
                      parts[2],
                      new Companion(
                          parts[2], Long.parseUnsignedLong(parts[0]), Long.parseLong(parts[1]))));
      each = each.parentId() == null ? null : metadata.snapshot(each.parentId());
    }
    return latest;
  }
}
