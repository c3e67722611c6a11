package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;

/** An agent in manual mode, for tests that call procedures on tables of other writers. */
abstract class LedgerFixture extends AgentFixture {
  Ledger ledger;

  /** Runs once, between the planning of the next rewrite and its commit. */
  Runnable race = () -> {};

  @BeforeEach
  void createLedger() {
    policy = Policy.EMPTY;
    listener =
        new MaintenanceListener() {
          @Override
          public void rewriting(TableName table, List<String> sortKey, String reason) {
            Runnable once = race;
            race = () -> {};
            once.run();
          }
        };
    restart(MaintenanceMode.MANUAL);
    ledger = ledger("sales", "sales", 2);
  }

  Ledger ledger(String name, String location, int formatVersion) {
    return Ledger.create(lake, name, folder.resolve("warehouse").resolve(location), formatVersion);
  }

  List<List<Object>> call(String procedure, Object... arguments) {
    return call(procedure, ledger.name, arguments);
  }

  List<Object> rewriteAll() {
    return call("rewrite_data_files", "options", Map.of("rewrite-all", "true")).get(0);
  }

  List<Object> expireAll() {
    return call("expire_snapshots", "older_than", Instant.now().plusSeconds(60)).get(0);
  }

  void assertDeletesNothing(Runnable work, String... words) {
    Set<Path> files = ledger.filesOnDisk();
    assertThatExceptionOfType(GatewayException.class)
        .isThrownBy(work::run)
        .withMessageContainingAll(words);
    assertThat(ledger.filesOnDisk()).containsAll(files);
  }
}
