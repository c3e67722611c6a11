package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.health.Insight;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Keys that are no plain column, ties between keys, and advice on partitions. */
@Tag("slow")
class LayoutKeysTest extends AgentFixture {
  private static final long DAY = 86_400;

  private static ScanFilter onDay(int day) {
    return between(
        PLACED, Instant.ofEpochSecond(day * DAY), Instant.ofEpochSecond((day + 1) * DAY - 1));
  }

  @Test
  void aDayLeavesRoomForASecondKey() {
    create(ORDERS);
    insert(
        ORDERS,
        "SELECT i, hash(i) % 10000, 'p', true, 1, 'eu', to_timestamp(hash(i + 4e6) % (6 * 86400))"
            + " FROM range(120000) AS t(i)");
    read(
        40, i -> ScanFilter.and(List.of(onDay(i % 6), between(CUSTOMER, 240L * i, 240L * i + 50))));
    read(20, i -> onDay(i % 6));

    assertThat(pass()).containsExactly("sort succeeded [day(placed), customer]");
    assertThat(table(ORDERS).sortOrder().fields().get(0).transform()).hasToString("day");
    assertThat(store.outcomes.get(0).realisedGain()).isGreaterThan(3);
    read(40, i -> onDay(i % 6));
    assertThat(pass()).isEmpty();
  }

  @Test
  void aFieldOfAStructIsAKey() {
    DataType buyer =
        DataType.struct(
            List.of(new Column("name", DataType.TEXT), new Column("id", DataType.INTEGER)));
    TableSchema columns = new TableSchema(List.of(new TableColumn(1, "buyer", buyer, false)));
    lake.createTable(new TableDefinition(ORDERS, columns, List.of(), Map.of()), false);
    insert(
        ORDERS,
        "SELECT CASE WHEN i % 50 > 0 THEN {name: md5(i::text), id: (hash(i) % 1000)::INTEGER} END"
            + " FROM range(30000) t(i)");
    int id = table(ORDERS).schema().findField("buyer.id").fieldId();
    read(24, i -> equal(id, 100L + 30 * i));

    assertThat(pass()).containsExactly("sort succeeded [buyer.id]");
    assertThat(store.outcomes.get(0).realisedGain()).isGreaterThan(3);
  }

  @Test
  void theColumnThatReadsGroupByBreaksATie() {
    create(ORDERS);
    insert(
        ORDERS,
        "SELECT i, n, 'p', true, n, 'eu', to_timestamp(i)"
            + " FROM (SELECT i, hash(i) % 10000 AS n FROM range(30000) AS t(i))");
    for (int column : List.of(STATUS, CUSTOMER)) {
      store.reads.clear();
      grouped = Set.of(column);
      read(24, i -> ScanFilter.and(List.of(equal(CUSTOMER, 400L * i), equal(STATUS, 400L * i))));

      assertThat(recommendation().recommended().order())
          .isEqualTo(table(ORDERS).schema().findColumnName(column));
    }
  }

  @Test
  void partitionsThatNoReadUsesAreAdvisedAgainstButKept() {
    policy = policy.with(Setting.SMALL_FILE_SIZE, 1024L);
    restart(MaintenanceMode.ADAPTIVE);
    create(ORDERS, "region");
    insert(
        ORDERS,
        "SELECT i, 1, 'p', true, 1, 'r' || i % 4, to_timestamp(i * 40) FROM range(20000) AS t(i)");
    read(24, i -> onDay(i % 9));
    pass();

    String statement =
        "ALTER TABLE lake.shop.orders DROP PARTITION FIELD \"region\","
            + " ADD PARTITION FIELD day(\"placed\")";
    assertThat(health(ORDERS).insights())
        .filteredOn(insight -> insight.kind() == Insight.Kind.PARTITIONING)
        .extracting(Insight::remedy)
        .containsExactly(statement);
    assertThat(table(ORDERS).specs()).hasSize(1);

    read(24, i -> equal(REGION, "r" + i % 4));
    assertThat(recommendation().partitioning()).isNull();
  }
}
