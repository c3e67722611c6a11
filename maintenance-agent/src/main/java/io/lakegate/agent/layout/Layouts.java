package io.lakegate.agent.layout;

import io.lakegate.agent.config.OrderText;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.compactor.PartitionFiles;
import io.lakegate.compactor.RewritePlanner;
import io.lakegate.compactor.RewriteResult;
import io.lakegate.compactor.TableFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.TableLayout;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;

/** What a policy says about a table's layout, and how partitions are followed through a rewrite. */
public final class Layouts {
  private Layouts() {}

  /**
   * The layout that holds without any advice: the declared one, in a pinned or hinted order if any.
   */
  public static TableLayout standing(Table table, Policy policy) {
    TableLayout declared = TableLayout.declaredBy(table);
    OrderText pinned = policy.find(Setting.SORT_ORDER).orElse(null);
    try {
      return pinned == null
          ? IndexHints.firstOrder(table).map(declared::withOrderOf).orElse(declared)
          : declared.withOrderOf(pinned.bind(table.schema()));
    } catch (GatewayException e) {
      throw new GatewayException(
          ErrorCode.NOT_IN_PREREQUISITE_STATE,
          "the policy's sort-order '" + pinned + "' does not fit: " + e.getMessage(),
          e);
    }
  }

  /** Tells a partition from the others in any state of the table. */
  public static List<Object> key(PartitionFiles partition) {
    return List.of(
        partition.spec().specId(), partition.spec().partitionToPath(partition.partition()));
  }

  /** A partition as a rewrite left it. Empty if it was left alone, or its rows went to others. */
  static Optional<PartitionFiles> after(PartitionFiles before, RewriteResult result) {
    Set<String> removed = Tables.locations(result.done().files());
    List<DataFile> kept = before.only(file -> !removed.contains(file.location())).files();
    return PartitionFiles.of(result.done().start().table(), result.added()).stream()
        .filter(added -> key(added).equals(key(before)))
        .findFirst()
        .map(
            added ->
                new PartitionFiles(
                    before.spec(),
                    before.partition(),
                    Stream.concat(kept.stream(), added.files().stream()).toList()));
  }

  public static RewritePlanner planner(TableFiles table, TableLayout layout, Policy policy) {
    return new RewritePlanner(
        table,
        layout,
        policy.find(Setting.TARGET_FILE_SIZE).orElse(null),
        policy.get(Setting.MIN_INPUT_FILES));
  }
}
