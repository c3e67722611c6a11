package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class KeyChoiceTest extends AgentFixture {
  @Test
  void aSelectiveFilterBeatsAMoreFrequentBoolean() {
    createFragmented(ORDERS);
    read(30, AgentFixture::byProduct);
    read(300, i -> equal(PAID, true));

    assertThat(pass()).containsExactly("sort succeeded [product]");
  }

  @Test
  void rangesOfTimeChooseTheirColumn() {
    createFragmented(ORDERS);
    read(
        30,
        i ->
            ScanFilter.and(
                List.of(
                    equal(PAID, true),
                    new ScanFilter.Compare(PLACED, Operator.GE, Instant.ofEpochSecond(i * 30_000L)),
                    new ScanFilter.Compare(
                        PLACED, Operator.LT, Instant.ofEpochSecond(i * 30_000L + 20_000)))));

    assertThat(pass()).containsExactly("sort succeeded [placed]");
  }

  static Stream<Arguments> keyTypes() {
    LocalDate day = LocalDate.of(2020, 1, 1);
    return Stream.of(
        keyType(DataType.DATE, "DATE '2020-01-01' + n", day::plusDays),
        keyType(DataType.TIME, "TIME '00:00:00' + to_seconds(n)", LocalTime::ofSecondOfDay),
        keyType(
            DataType.TIMESTAMP,
            "DATE '2020-01-01' + to_seconds(n)",
            day.atStartOfDay()::plusSeconds),
        keyType(DataType.numeric(12, 2), "n * 0.01", n -> BigDecimal.valueOf(n, 2)),
        keyType(DataType.REAL, "n / 4", n -> n / 4f),
        keyType(
            DataType.UUID,
            "printf('%08x-0000-0000-0000-000000000000', n)",
            n -> new UUID((long) n << 32, 0)));
  }

  private static Arguments keyType(DataType type, String sql, IntFunction<Object> value) {
    return Arguments.of(type, sql, value);
  }

  @ParameterizedTest
  @MethodSource("keyTypes")
  void constantsAreMatchedWithSampledValuesOfEachType(
      DataType type, String sql, IntFunction<Object> value) {
    TableSchema columns = new TableSchema(List.of(new TableColumn(1, "key", type, false)));
    lake.createTable(new TableDefinition(ORDERS, columns, List.of(), Map.of()), false);
    insert(
        ORDERS,
        "SELECT " + sql + " FROM (SELECT (hash(i) % 1000)::INTEGER AS n FROM range(30000) t(i))");
    read(24, i -> equal(1, value.apply(100 + 30 * i)));

    assertThat(pass()).containsExactly("sort succeeded [key]");
  }

  @Test
  void aClusteredColumnNeedsNoKeyAndIsNotScatteredForAMinority() {
    createFragmented(ORDERS);
    read(100, i -> equal(ID, i * 997L));
    read(25, AgentFixture::byCustomer);

    assertThat(pass()).containsExactly("compact succeeded []");
    read(30, i -> equal(ID, i * 991L));
    assertThat(pass()).isEmpty();
  }

  @Test
  void aPartitionColumnNeverWinsEvenWhenReadsSpreadOverManyPartitions() {
    create(ORDERS, "region");
    for (int region = 0; region < 8; region++) {
      insert(ORDERS, 24_000, "r" + region);
    }
    read(100, i -> equal(REGION, "r" + i % 6));
    read(24, i -> ScanFilter.and(List.of(equal(REGION, "r" + i % 8), byCustomer(i))));

    assertThat(pass()).containsExactly("sort succeeded [customer]");
    assertThat(files(ORDERS)).hasSize(8);
  }

  @Test
  void aSecondColumnFollowsOnlyOneWithFewValues() {
    create(ORDERS);
    insert(ORDERS, 3 * ROWS, "eu");
    read(60, i -> equal(STATUS, i % 6L));
    read(60, AgentFixture::byCustomer);

    assertThat(pass()).containsExactly("sort succeeded [status, customer]");
  }

  @Test
  void oneLoopingUserIsOutvoted() {
    createFragmented(ORDERS);
    read(ORDERS, "ana", 30, AgentFixture::byCustomer);
    read(ORDERS, "ben", 30, AgentFixture::byCustomer);
    read(ORDERS, "bot", 2000, AgentFixture::byProduct);

    assertThat(pass()).containsExactly("sort succeeded [customer]");
    read(ORDERS, "bot", 2000, AgentFixture::byProduct);
    assertThat(pass()).isEmpty();
  }

  @Test
  void oldReadsCountForLess() {
    createFragmented(ORDERS);
    read(100, AgentFixture::byCustomer);
    clock.skip(Duration.ofDays(21));
    read(30, AgentFixture::byProduct);

    assertThat(pass()).containsExactly("sort succeeded [product]");
  }

  @Test
  void rareReadsDoNotPayForASort() {
    createFragmented(ORDERS);
    for (int day = 0; day < 24; day++) {
      read(1, AgentFixture::byCustomer);
      clock.skip(Duration.ofDays(1));
    }

    assertThat(pass()).containsExactly("compact succeeded []");
    read(100, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort succeeded [customer]");
  }

  @Test
  void anEvenMixKeepsItsKey() {
    createFragmented(ORDERS);
    Random random = new Random(1);
    for (int round = 0; round < 30; round++) {
      read(20, i -> random.nextBoolean() ? byCustomer(i) : byProduct(i));
      pass();
    }

    assertThat(store.events).filteredOn(event -> !event.sortKey().isEmpty()).hasSize(1);
  }

  @Test
  void followsAWorkloadThatMovesButDoesNotSwingWithIt() {
    createFragmented(ORDERS);
    read(200, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort succeeded [customer]");

    read(25, AgentFixture::byProduct);
    assertThat(pass()).isEmpty();
    read(25, AgentFixture::byProduct);
    assertThat(pass()).containsExactly("sort succeeded [product]");

    for (int swing = 0; swing < 2; swing++) {
      restart(MaintenanceMode.ADAPTIVE);
      read(300, AgentFixture::byCustomer);
      assertThat(pass()).isEmpty();
      read(300, AgentFixture::byProduct);
      assertThat(pass()).isEmpty();
    }

    clock.skip(Duration.ofHours(25));
    read(300, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort succeeded [customer]");
    assertThat(sortKey()).containsExactly("customer");
  }
}
