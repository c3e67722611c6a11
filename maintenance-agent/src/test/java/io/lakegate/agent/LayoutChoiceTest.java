package io.lakegate.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.lakegate.agent.config.MaintenanceMode;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.layout.LayoutRecommendation;
import io.lakegate.agent.layout.LayoutRecommendation.Verdict;
import io.lakegate.agent.store.LayoutOutcome;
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
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("slow")
class LayoutChoiceTest extends AgentFixture {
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
    read(100, i -> between(ID, i * 997L, i * 997L + 50));
    read(5, i -> between(CUSTOMER, i * 997L, i * 997L + 50));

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
    read(
        120,
        i ->
            i % 2 == 0
                ? equal(STATUS, i % 12 / 2L)
                : ScanFilter.and(
                    List.of(equal(STATUS, i % 12 / 2L), between(CUSTOMER, 80L * i, 80L * i + 50))));

    assertThat(pass()).containsExactly("sort succeeded [status, customer]");
  }

  @Test
  void oneLoopingUserIsOutvoted() {
    createFragmented(ORDERS);
    read(ORDERS, "ana", 30, AgentFixture::byCustomer);
    read(ORDERS, "ben", 30, AgentFixture::byCustomer);
    read(ORDERS, "bot", 2000, AgentFixture::byProduct);

    assertThat(pass()).containsExactly("sort succeeded [customer]");
    assertThat(recommendation().current().bloomColumns()).containsExactly("product");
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
    read(1, AgentFixture::byCustomer);
    assertThat(recommendation().reasons()).singleElement().asString().contains("a week");
    read(100, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort succeeded [customer]");
  }

  @Test
  void anEvenMixKeepsItsKey() {
    createFragmented(ORDERS);
    Random random = new Random(1);
    for (int round = 0; round < 8; round++) {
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
    assertThat(pass()).hasSize(1);
    assertThat(recommendation().current().inWords()).contains("customer", "product");
    clock.skip(Duration.ofDays(3));
    read(300, AgentFixture::byProduct);
    assertThat(pass()).isEmpty();
  }

  @Test
  void twoRangeFiltersGetACurveWhoseGainIsPredictedAndThenLeftAlone() {
    create(ORDERS);
    insert(ORDERS, 3 * ROWS, "eu");
    read(60, LayoutChoiceTest::byEitherRange);

    LayoutRecommendation advice = recommendation();
    assertThat(advice.verdict()).isEqualTo(Verdict.CHANGE);
    assertThat(advice.recommended().order()).startsWith("hilbert(").contains("customer", "placed");
    assertThat(advice.candidates())
        .extracting(candidate -> candidate.layout().order())
        .contains("customer", "placed", "none")
        .anyMatch(order -> order.startsWith("zorder("));
    assertThat(store.events).isEmpty();

    assertThat(pass()).containsExactly("sort succeeded [" + advice.recommended().order() + "]");
    LayoutOutcome outcome = store.outcomes.get(0);
    assertThat(outcome.predictedGain()).isCloseTo(advice.predictedGain(), withinPercentage(1));
    assertThat(outcome.realisedGain())
        .isGreaterThan(3)
        .isCloseTo(outcome.predictedGain(), withinPercentage(25));

    read(200, LayoutChoiceTest::byEitherRange);
    assertThat(pass()).isEmpty();
    assertThat(recommendation().verdict()).isEqualTo(Verdict.KEEP);
  }

  @Test
  void whatEarlierRewritesGainedCorrectsThePrediction() {
    createFragmented(ORDERS);
    read(30, AgentFixture::byCustomer);
    double uncorrected = recommendation().predictedGain();

    store.append(
        new LayoutOutcome(
            clock.instant(),
            ORDERS,
            lake.view().tableId(ORDERS),
            LayoutOutcome.Kind.LINEAR,
            "",
            1000,
            100,
            200,
            1));

    assertThat(recommendation().predictedGain()).isCloseTo(uncorrected / 2, withinPercentage(1));
  }

  @Test
  void aLayoutThatTheNewestReadsDoNotConfirmIsNotChosen() {
    createFragmented(ORDERS);
    read(70, i -> between(CUSTOMER, 100L * i, 100L * i + 10));
    read(
        30,
        i ->
            new ScanFilter.In(
                CUSTOMER, LongStream.range(0, 100).<Object>mapToObj(n -> 100 * n + i).toList()));

    assertThat(recommendation().reasons()).singleElement().asString().contains("held out");
    assertThat(pass()).containsExactly("compact succeeded []");
  }

  @Test
  void oldReadsOfRecentRowsCountForTheRowsThatAreRecentNow() {
    create(ORDERS, "region");
    Instant start = clock.instant();
    String rows =
        "SELECT i, hash(i) %% 10000, '', true, 0, '%s', to_timestamp(%s - i) FROM range(60000) t(i)";
    insert(ORDERS, rows.formatted("old", start.getEpochSecond()));
    read(
        200,
        i ->
            ScanFilter.and(
                List.of(
                    byCustomer(i),
                    new ScanFilter.Compare(PLACED, Operator.GE, start.minus(Duration.ofDays(1))))));
    clock.skip(Duration.ofDays(3));
    long before = recommendation().candidates().get(0).bytesPerRead();

    insert(ORDERS, rows.formatted("new", clock.instant().getEpochSecond()));

    assertThat(recommendation().candidates().get(0).bytesPerRead())
        .isCloseTo(before, withinPercentage(25));
  }

  @Test
  void wellSizedFilesThatOverlapAreMergedWithoutTheRestOfTheTable() {
    // They are too few for a tier, so only the reads can ask for it.
    policy = policy.with(Setting.TARGET_FILE_SIZE, 100_000L).with(Setting.MIN_INPUT_FILES, 9);
    restart(MaintenanceMode.ADAPTIVE);
    create(ORDERS);
    insert(ORDERS, 2 * ROWS, "eu");
    read(30, AgentFixture::byCustomer);
    assertThat(pass()).containsExactly("sort succeeded [customer]");
    List<String> sorted = files(ORDERS).stream().map(DataFile::location).toList();

    insert(ORDERS, 8 * 4096, "eu");
    assertThat(pass()).isEmpty();
    read(30, AgentFixture::byCustomer);
    assertThat(recommendation().verdict()).isEqualTo(Verdict.REPAIR);

    assertThat(pass()).containsExactly("compact succeeded [customer]");
    assertThat(store.events.get(1).before().rows()).isEqualTo(8 * 4096);
    assertThat(files(ORDERS)).extracting(DataFile::location).containsAll(sorted);
    assertThat(store.outcomes.get(1).realisedGain()).isGreaterThan(3);
    read(300, AgentFixture::byCustomer);
    assertThat(pass()).isEmpty();
  }

  private static ScanFilter byEitherRange(int i) {
    long from = i * 7919L % 9900;
    return i % 2 == 0
        ? between(CUSTOMER, from, from + 50)
        : between(
            PLACED, Instant.ofEpochSecond(100 * from), Instant.ofEpochSecond(100 * from + 5000));
  }
}
