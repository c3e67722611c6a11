package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.layout.FileLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.util.PartitionMap;

/** Data files of one partition, oldest first. */
public record PartitionFiles(PartitionSpec spec, StructLike partition, List<DataFile> files) {
  /** Whether reading the files takes requests to an object store. */
  public boolean isOnStore() {
    return files.stream().anyMatch(file -> LocalFiles.isRemote(file.location()));
  }

  public long bytes() {
    return Tables.bytes(files);
  }

  public long rows() {
    return Tables.rows(files);
  }

  public FileLayout.Volume volume() {
    return new FileLayout.Volume(rows(), bytes(), isOnStore());
  }

  /** The files that pass a test, still oldest first. */
  public PartitionFiles only(Predicate<DataFile> test) {
    return new PartitionFiles(spec, partition, files.stream().filter(test).toList());
  }

  /** Those of the files that are listed, still oldest first. */
  public PartitionFiles only(List<DataFile> some) {
    Set<String> locations = Tables.locations(some);
    return only(file -> locations.contains(file.location()));
  }

  /** At most so many of the files, at even steps. */
  public PartitionFiles spread(int atMost) {
    return new PartitionFiles(spec, partition, spread(files, atMost));
  }

  /** At most so many of some items, at even steps. */
  public static <T> List<T> spread(List<T> items, int atMost) {
    int count = Math.min(atMost, items.size());
    return IntStream.range(0, count)
        .mapToObj(i -> items.get((int) ((long) i * items.size() / count)))
        .toList();
  }

  /** Sorts files into their partitions, each in the given order. */
  public static List<PartitionFiles> of(Table table, List<DataFile> files) {
    PartitionMap<List<DataFile>> found = PartitionMap.create(table.specs());
    files.forEach(
        file -> found.computeIfAbsent(file.specId(), file.partition(), ArrayList::new).add(file));
    return found.values().stream().map(some -> of(table, some.get(0), some)).toList();
  }

  private static PartitionFiles of(Table table, DataFile first, List<DataFile> files) {
    return new PartitionFiles(
        requireNonNull(table.specs().get(first.specId())), first.partition(), List.copyOf(files));
  }
}
