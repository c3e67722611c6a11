package io.lakegate.lake.duckdb.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CpuSharesTest {
  @Test
  void onlyACrowdLosesPriorityAndMoreTheLargerItIs() {
    assertThat(IntStream.of(1, 2, 3, 5, 12, 32, 1000).map(crowd -> CpuShares.priority(crowd, 2)))
        .containsExactly(5, 5, 5, 4, 3, 2, 1);
  }
}
