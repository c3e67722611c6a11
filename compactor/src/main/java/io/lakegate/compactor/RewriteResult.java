package io.lakegate.compactor;

import java.util.List;
import org.apache.iceberg.DataFile;

/**
 * A committed rewrite.
 *
 * @param done the part of the plan that was committed
 * @param removedDeletes how many delete files went with the old data files
 * @param conflicted the groups that were left out, because another writer changed their files
 */
public record RewriteResult(
    long snapshotId,
    RewritePlan done,
    List<DataFile> added,
    int removedDeletes,
    List<FileGroup> conflicted) {}
