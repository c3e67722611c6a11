package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.LocalFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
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

  /** Takes a table out of the catalog and leaves its files, as if another catalog had it. */
  void forget(Ledger other) {
    lake.source(other.name.catalog()).discard(other.name);
    lake.refresh(other.name);
  }

  /** Adds another table's file, as {@code add_files} does. */
  static void lend(DataFile file, Ledger borrower, UnaryOperator<String> spelling) {
    Table table = borrower.table();
    table
        .newFastAppend()
        .appendFile(
            DataFiles.builder(table.spec())
                .copy(file)
                .withPath(spelling.apply(file.location()))
                .build())
        .commit();
  }

  static Path path(DataFile file) {
    return LocalFiles.path(file.location());
  }

  void drop(Ledger table) {
    lake.dropTables(List.of(table.name), false);
  }

  void keepTrashFor(Duration time) {
    policy = policy.with(Setting.KEEP_TRASH_FOR, time);
    agent.setPolicies(Map.of("*", policy));
  }

  /** Ages every file past the default retention, and sweeps. */
  List<Path> sweep() {
    clock.skip(Duration.ofDays(8));
    return call("remove_orphan_files", "max_percent", 100L).stream()
        .map(row -> LocalFiles.path((String) row.get(0)))
        .toList();
  }
}
