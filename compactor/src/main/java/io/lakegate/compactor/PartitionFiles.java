package io.lakegate.compactor;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;

/** Data files of one partition, oldest first. */
public record PartitionFiles(PartitionSpec spec, StructLike partition, List<DataFile> files) {
  public long bytes() {
    return bytes(files);
  }

  public long rows() {
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }

  /** The files that pass a test, still oldest first. */
  public PartitionFiles only(Predicate<DataFile> test) {
    return new PartitionFiles(spec, partition, files.stream().filter(test).toList());
  }

  /** At most so many of the files, at even steps. */
  public PartitionFiles spread(int atMost) {
    int count = Math.min(atMost, files.size());
    return new PartitionFiles(
        spec,
        partition,
        IntStream.range(0, count)
            .mapToObj(i -> files.get((int) ((long) i * files.size() / count)))
            .toList());
  }

  static long bytes(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::fileSizeInBytes).sum();
  }
}
