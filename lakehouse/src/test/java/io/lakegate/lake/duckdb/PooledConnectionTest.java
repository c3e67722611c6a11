package io.lakegate.lake.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.lake.TestLake;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PooledConnectionTest {
  @Test
  void aConstantKeepsItsValueWhileOthersTakeItsVariable(@TempDir Path folder) {
    try (TestLake lake = new TestLake(folder)) {
      Random random = new Random(1);
      int abbreviated = 0;
      for (int i = 0; i < 600; i++) {
        String constant = Integer.toString(random.nextInt(150));
        String sql = lake.reader.abbreviate(constant);
        abbreviated += sql.equals(constant) ? 0 : 1;
        assertThat(TestLake.query(lake.reader, "SELECT " + sql)).containsExactly(constant);
      }
      assertThat(abbreviated).isBetween(100, 500);
    }
  }
}
