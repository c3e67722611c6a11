package io.lakegate.compactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.compactor.RewriteHistory.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RewriteHistoryTest {
  private static final long GB = 1L << 30;
  private static final CompactorLimits LIMITS = new CompactorLimits(4 * GB, 8, GB);
  private static final Subject WIDE = new Subject("a", "wide");

  @Test
  void aNewTableStartsFromTablesLikeItAfterARestart(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("history");
    Subject known = new Subject("b", "wide");
    RewriteHistory history = new RewriteHistory(file, LIMITS);
    history.learn(known, pace -> pace.succeeded(8, GB));
    history.learn(WIDE, pace -> pace.fewerThreads(8).smallerGroups(2 * GB));
    Files.writeString(file, "torn 1", StandardOpenOption.APPEND);

    RewriteHistory restarted = new RewriteHistory(file, LIMITS);

    assertThat(restarted.pace(WIDE)).isEqualTo(new Pace(4, GB, 0));
    assertThat(restarted.pace(new Subject("c", "wide"))).isEqualTo(new Pace(4, GB, 0));
    assertThat(restarted.pace(known)).isEqualTo(Pace.FULL);
    assertThat(restarted.pace(new Subject("d", "narrow"))).isEqualTo(Pace.FULL);
    assertThat(new RewriteHistory(file, new CompactorLimits(8 * GB, 8, GB)).pace(WIDE))
        .isEqualTo(Pace.FULL);
  }

  @Test
  void winsBackOnlyTheLimitsThatItsRunsCameNear() {
    Pace small = new Pace(2, GB, 0);
    Pace large = small;
    for (int run = 0; run < Pace.SUCCESSES_PER_STEP; run++) {
      assertThat(large.threads()).isEqualTo(2);
      small = small.succeeded(2, GB / 10);
      large = large.succeeded(8, GB);
    }

    assertThat(small).isEqualTo(new Pace(2, GB, 0));
    assertThat(large).isEqualTo(new Pace(4, GB * 3 / 2, 0));
  }
}
