package io.lakegate.compactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.lake.layout.Curve;
import io.lakegate.lake.layout.FileLayout;
import io.lakegate.lake.layout.TableLayout;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.Test;

class FileLayoutTest {
  private static FileLayout of(String location) {
    PartitionSpec spec = PartitionSpec.unpartitioned();
    DataFile file =
        DataFiles.builder(spec)
            .withPath(location)
            .withRecordCount(1 << 20)
            .withFileSizeInBytes(32 << 20)
            .build();
    return FileLayout.of(
        new PartitionFiles(spec, new PartitionData(spec.partitionType()), List.of(file)).volume(),
        TableLayout.of(new Curve(Curve.Kind.HILBERT, List.of(1, 2))),
        null);
  }

  @Test
  void filesAndRowGroupsAreLargerOnAStore() {
    assertThat(of("file:///lake/a.parquet")).isEqualTo(new FileLayout(2 << 20, 4096));
    assertThat(of("s3://lake/a.parquet")).isEqualTo(new FileLayout(16 << 20, 32_768));
  }
}
