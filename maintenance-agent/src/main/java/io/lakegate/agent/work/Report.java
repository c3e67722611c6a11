package io.lakegate.agent.work;

import io.lakegate.agent.store.MaintenanceEvent.Figures;
import io.lakegate.agent.store.MaintenanceEvent.Operation;
import java.util.Collection;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.ScanTaskUtil;
import org.jspecify.annotations.Nullable;

/** What a step has to say for its event. The step fills it in as it goes. */
final class Report {
  Operation operation;
  List<String> sortKey = List.of();
  String reason = "";
  Figures before = Figures.NONE;
  @Nullable Figures after;
  @Nullable Long snapshotId;

  /** There was nothing to do, which only a caller wants to hear. */
  boolean idle;

  Report(Operation operation) {
    this.operation = operation;
  }

  void nothingToDo(String why) {
    reason = why;
    idle = true;
  }

  static Figures figures(Collection<? extends ContentFile<?>> files) {
    return new Figures(
        files.size(),
        files.stream()
            .mapToLong(
                file ->
                    file instanceof DeleteFile deletes
                        ? ScanTaskUtil.contentSizeInBytes(deletes)
                        : file.fileSizeInBytes())
            .sum(),
        files.stream().mapToLong(ContentFile::recordCount).sum());
  }
}
