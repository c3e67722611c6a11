package io.lakegate.agent;

import static io.lakegate.agent.Ledger.JANUARY;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.store.MaintenanceLog;
import java.time.Duration;
import java.util.stream.LongStream;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PauseTest extends LedgerFixture {
  @BeforeEach
  void fragment() {
    LongStream.range(0, 6).forEach(id -> ledger.append(JANUARY, id));
    agent.setMode(MaintenanceMode.SCHEDULED);
  }

  @Test
  void anotherReplicasPauseCancelsARewriteUnderWay() {
    String before = TableUtil.metadataFileLocation(ledger.table());
    race =
        () -> {
          store.setPause(new MaintenanceLog.Pause("ana", clock.instant()));
          agent.report();
        };

    assertThat(pass()).containsExactly("compact cancelled []");
    restart(MaintenanceMode.SCHEDULED);
    assertThat(pass()).isEmpty();
    assertThat(TableUtil.metadataFileLocation(ledger.table())).isEqualTo(before);

    agent.resume("ana");
    assertThat(pass()).contains("compact succeeded []");
  }

  @Test
  void aNewModeCancelsTheWorkOfTheOldOne() {
    race = () -> agent.setMode(MaintenanceMode.MANUAL);

    assertThat(pass()).containsExactly("compact cancelled []");
    assertThat(pass()).noneMatch(event -> event.contains("succeeded"));
    agent.setMode(MaintenanceMode.SCHEDULED);
    assertThat(pass()).contains("compact succeeded []");
  }

  @Test
  void whilePausedADropFreesNothingAndCallsStillWork() {
    keepTrashFor(Duration.ZERO);
    agent.pause("ana");
    drop(ledger);

    call("restore");
    rewriteAll();
    assertThat(ledger.ids()).hasSize(6);
  }
}
