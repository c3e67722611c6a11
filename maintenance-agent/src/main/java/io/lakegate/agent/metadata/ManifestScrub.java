package io.lakegate.agent.metadata;

import io.lakegate.agent.cleanup.DeletedRows;
import io.lakegate.lake.commit.Commit;
import io.lakegate.lake.commit.Turn;
import java.util.List;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;

/**
 * Takes the entries of removed files out of a table's manifests. Their bounds are values of rows,
 * and in a small file of every row.
 */
public final class ManifestScrub {
  private ManifestScrub() {}

  /** The current manifests that have such entries. */
  public static List<ManifestFile> needed(Table table) {
    Snapshot current = table.currentSnapshot();
    return current == null
        ? List.of()
        : current.allManifests(table.io()).stream().filter(ManifestFile::hasDeletedFiles).toList();
  }

  /** Commits, and returns the new snapshot. */
  public static Snapshot run(Table table, Turn turn) {
    return turn.call(
        () ->
            Commit.run(
                table,
                guarded -> {
                  Transaction transaction = guarded.newTransaction();
                  if (needed(guarded).stream()
                      .anyMatch(manifest -> manifest.content() == ManifestContent.DELETES)) {
                    // A rewrite keeps all delete manifests, but an append drops the spent ones.
                    transaction.newAppend().commit();
                  }
                  transaction
                      .rewriteManifests()
                      .rewriteIf(ManifestFile::hasDeletedFiles)
                      .clusterBy(file -> 0)
                      .set(DeletedRows.SCRUBBED, "true")
                      .commit();
                  transaction.commitTransaction();
                  return transaction.table().currentSnapshot();
                }));
  }
}
