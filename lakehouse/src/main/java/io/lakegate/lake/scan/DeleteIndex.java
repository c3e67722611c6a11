package io.lakegate.lake.scan;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.DeleteFileSet;
import org.apache.iceberg.util.PartitionMap;

/** Says which delete files apply to a data file, by the rules of Iceberg's specification. */
public final class DeleteIndex {
  public static final DeleteIndex EMPTY = new DeleteIndex("", Map.of(), List.of());

  private final String tableId;
  private final Map<Integer, PartitionSpec> specs;
  private final Map<String, List<DeleteFile>> byPath = new HashMap<>();
  private final PartitionMap<List<DeleteFile>> positionsByPartition;
  private final PartitionMap<List<DeleteFile>> equalitiesByPartition;
  private final List<DeleteFile> global = new ArrayList<>();
  private final int size;

  /** Indexes committed delete files, each given once. */
  public DeleteIndex(
      String tableId, Map<Integer, PartitionSpec> specs, Collection<DeleteFile> files) {
    this.tableId = tableId;
    this.specs = specs;
    this.size = files.size();
    positionsByPartition = PartitionMap.create(specs);
    equalitiesByPartition = PartitionMap.create(specs);
    for (DeleteFile file : files) {
      listFor(file).add(file);
    }
  }

  private List<DeleteFile> listFor(DeleteFile file) {
    if (file.content() == FileContent.EQUALITY_DELETES) {
      return isGlobal(file)
          ? global
          : equalitiesByPartition.computeIfAbsent(file.specId(), file.partition(), ArrayList::new);
    }
    String path = ContentFileUtil.referencedDataFileLocation(file);
    return path == null
        ? positionsByPartition.computeIfAbsent(file.specId(), file.partition(), ArrayList::new)
        : byPath.computeIfAbsent(path, key -> new ArrayList<>());
  }

  /** Tells a delete file from any other that has had its path, in this table or another. */
  public String origin(DeleteFile file) {
    return tableId + " sequence " + file.fileSequenceNumber();
  }

  /** The file as one of rows to read. */
  public PlannedFile planned(DeleteFile file) {
    return new PlannedFile(file, requireNonNull(specs.get(file.specId())), () -> origin(file));
  }

  /** Whether an equality delete file reaches into every partition. */
  public boolean isGlobal(DeleteFile file) {
    return requireNonNull(specs.get(file.specId())).isUnpartitioned();
  }

  int size() {
    return size;
  }

  /** The file's deletion vector, or else its position delete files. */
  public List<DeleteFile> positionDeletes(PlannedFile file) {
    if (size == 0) {
      return List.of();
    }
    List<DeleteFile> own = byPath.getOrDefault(file.location(), List.of());
    List<DeleteFile> vectors = own.stream().filter(ContentFileUtil::isDV).toList();
    if (vectors.size() > 1
        || vectors.stream().anyMatch(vector -> vector.dataSequenceNumber() < file.sequence())) {
      throw new GatewayException(
          ErrorCode.IO_ERROR,
          "the table is damaged: a data file has several deletion vectors, or one older than itself");
    } else if (!vectors.isEmpty()) {
      return vectors;
    }
    return Stream.concat(own.stream(), in(positionsByPartition, file).stream())
        .filter(deletes -> deletes.dataSequenceNumber() >= file.sequence())
        .toList();
  }

  /** The equality delete files that apply to at least one of the files. */
  public List<DeleteFile> equalityDeletes(List<PlannedFile> files) {
    if (global.isEmpty() && equalitiesByPartition.isEmpty()) {
      return List.of();
    }
    IdentityHashMap<List<DeleteFile>, Long> oldest = new IdentityHashMap<>();
    for (PlannedFile file : files) {
      oldest.merge(global, file.sequence(), Math::min);
      oldest.merge(in(equalitiesByPartition, file), file.sequence(), Math::min);
    }
    return oldest.entrySet().stream()
        .flatMap(
            scope ->
                scope.getKey().stream()
                    .filter(deletes -> deletes.dataSequenceNumber() > scope.getValue()))
        .sorted(Comparator.comparing(DeleteFile::location))
        .toList();
  }

  /** One row of an equality delete file can remove any number of rows. */
  long fewestLiveRows(PlannedFile file) {
    boolean byEquality =
        Stream.concat(global.stream(), in(equalitiesByPartition, file).stream())
            .anyMatch(deletes -> deletes.dataSequenceNumber() > file.sequence());
    return byEquality
        ? 0
        : Math.max(
            0,
            file.rows() - positionDeletes(file).stream().mapToLong(DeleteFile::recordCount).sum());
  }

  List<DeleteFile> all(List<PlannedFile> files) {
    if (size == 0) {
      return List.of();
    }
    DeleteFileSet all = DeleteFileSet.of(equalityDeletes(files));
    files.forEach(file -> all.addAll(positionDeletes(file)));
    return List.copyOf(all);
  }

  private static List<DeleteFile> in(PartitionMap<List<DeleteFile>> partitions, PlannedFile file) {
    return Objects.requireNonNullElse(
        partitions.isEmpty() ? null : partitions.get(file.spec().specId(), file.partition()),
        List.of());
  }
}
