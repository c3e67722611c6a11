package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.simulation.Crashes;
import io.lakegate.agent.store.LayoutOutcome;
import io.lakegate.lake.catalog.LocalFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SimulationTest extends AgentFixture {
  @BeforeEach
  void fill() {
    create(ORDERS);
    insert(ORDERS, 40_000, "eu");
  }

  @Test
  void reportsEachLayoutBesideTodayAndLeavesNoTrace() {
    assertThatThrownBy(() -> call("simulate_layouts", ORDERS))
        .hasMessageContaining("query it first");
    read(30, AgentFixture::byCustomer);
    List<Object> before = state();

    List<List<Object>> rows =
        call(
            "simulate_layouts", ORDERS, "sort_orders", List.of("customer", "product"), "reads", 5L);

    assertThat(rows)
        .extracting(row -> row.get(0))
        .containsExactly("in the order of arrival", "sorted by customer", "sorted by product");
    long today = (Long) rows.get(0).get(5);
    assertThat((Long) rows.get(1).get(5)).isLessThan(today / 4);
    assertThat((Long) rows.get(2).get(5)).isGreaterThan(today / 2);
    assertThat(rows).extracting(row -> row.get(6)).containsExactly(10.0, 1.0, 1.0);
    assertThat(state()).isEqualTo(before);
  }

  @Test
  void aPolicyCanRequireOneAndItCanRefuseTheRewrite() {
    policy = policy.with(Setting.SIMULATE_ABOVE, 1000L);
    restart(MaintenanceMode.ADAPTIVE);
    read(24, AgentFixture::byCustomer);
    assertThat(pass())
        .containsExactly("simulate succeeded [customer]", "sort succeeded [customer]");
    assertThat(table(ORDERS).snapshots()).hasSize(2);

    // A model that has gone wrong takes the sorted files for wasteful.
    store.append(
        new LayoutOutcome(
            clock.instant(),
            ORDERS,
            lake.view().tableId(ORDERS),
            LayoutOutcome.Kind.LINEAR,
            "",
            100_000,
            1000,
            10,
            1));
    read(100, AgentFixture::byCustomer);
    List<Object> before = state();
    assertThat(pass()).containsExactly("simulate skipped [customer]");
    assertThat(state()).isEqualTo(before);
    read(100, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();
  }

  @Test
  void whatACrashLeftIsRemovedEvenInManualMode() {
    List<Object> before = state();
    Crashes.simulate(lake, ORDERS, folder.resolve("crashed"), false);
    Crashes.simulate(lake, ORDERS, folder.resolve("crashed"), true);
    assertThat(table(ORDERS).refs()).hasSize(3);

    restart(MaintenanceMode.MANUAL);

    assertThat(pass()).containsExactly("simulate succeeded []");
    assertThat(state()).isEqualTo(before);
    assertThat(pass()).isEmpty();
  }

  @Test
  void filesThatSomeoneHasTakenIntoTheTableAreKept() {
    String branch = Crashes.simulate(lake, ORDERS, folder.resolve("crashed"), true);
    table(ORDERS).manageSnapshots().fastForwardBranch("main", branch).commit();
    insert(ORDERS, 10, "eu");

    assertThat(pass()).containsExactly("simulate succeeded []");

    assertThat(table(ORDERS).refs()).containsOnlyKeys("main");
    assertThat(files(ORDERS)).anyMatch(file -> file.location().contains(branch));
    assertThat(IcebergGenerics.read(table(ORDERS)).select("id").build()).hasSize(40_010);
  }

  /** All that a simulation must leave as it was. */
  private List<Object> state() {
    Table table = table(ORDERS);
    return List.of(
        table.refs(),
        table.history(),
        table.sortOrders().keySet(),
        table.properties(),
        StreamSupport.stream(table.snapshots().spliterator(), false)
            .map(Snapshot::snapshotId)
            .toList(),
        storedFiles(table));
  }

  private static Set<Path> storedFiles(Table table) {
    try (Stream<Path> all = Files.walk(LocalFiles.path(table.location()))) {
      return all.filter(file -> !file.toString().endsWith(".metadata.json"))
          .collect(Collectors.toSet());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
