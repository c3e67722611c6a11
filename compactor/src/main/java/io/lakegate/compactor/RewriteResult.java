package io.lakegate.compactor;

import java.util.List;
import org.apache.iceberg.DataFile;

/** A committed rewrite. */
public record RewriteResult(long snapshotId, List<DataFile> added) {}
