package io.lakegate.server.offload;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DATE;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;
import static io.lakegate.api.type.DataType.TIMESTAMPTZ;

import io.lakegate.pipeline.system.SystemTable;
import io.lakegate.pipeline.system.SystemTable.Field;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.state.StoredOffloads;
import io.lakegate.server.state.StoredOffloads.Check;
import io.lakegate.server.state.StoredOffloads.Costs;
import io.lakegate.server.state.StoredOffloads.Outcome;
import io.lakegate.server.state.StoredOffloads.Use;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** {@code system.offload_checks}, {@code system.offload_savings} and {@code /api/v1/offload}. */
final class OffloadReports {
  private static final int DAYS = 30;

  private static final List<Field<Check>> CHECKS =
      List.of(
          new Field<>("fingerprint", TEXT, check -> check.fingerprint()),
          new Field<>("user_name", TEXT, check -> check.user()),
          new Field<>("verdict", TEXT, check -> words(check.verdict())),
          new Field<>("checked_at", TIMESTAMPTZ, check -> check.at()),
          new Field<>("trino_cost", DOUBLE, check -> check.costs().trinoCost()),
          new Field<>("engine_cost", DOUBLE, check -> check.costs().engineCost()),
          new Field<>("reason", TEXT, check -> check.reason()),
          new Field<>("engine", TEXT, check -> check.engine()),
          new Field<>("endpoint", TEXT, check -> check.endpoint()),
          new Field<>("query_id", TEXT, check -> check.queryId()),
          new Field<>("trino_ms", DOUBLE, check -> check.costs().trinoMillis()),
          new Field<>("trino_cpu_ms", DOUBLE, check -> check.costs().trinoCpuMillis()),
          new Field<>("engine_ms", DOUBLE, check -> check.costs().engineMillis()));

  private static final List<Field<Use>> SAVINGS =
      List.of(
          new Field<>("day", DATE, use -> use.day()),
          new Field<>("endpoint", TEXT, use -> use.endpoint()),
          new Field<>("outcome", TEXT, use -> words(use.outcome())),
          new Field<>("queries", BIGINT, use -> use.queries()),
          new Field<>("trino_ms", DOUBLE, use -> use.costs().trinoMillis()),
          new Field<>("trino_cpu_ms", DOUBLE, use -> use.costs().trinoCpuMillis()),
          new Field<>("trino_cost", DOUBLE, use -> use.costs().trinoCost()),
          new Field<>("engine_ms", DOUBLE, use -> use.costs().engineMillis()),
          new Field<>("engine_cost", DOUBLE, use -> use.costs().engineCost()),
          new Field<>("saved", DOUBLE, use -> Savings.saved(use)));

  private final StoredOffloads store;
  private final Savings savings;
  private final Proofs proofs;
  private final Clock clock;

  record OffloadTotal(String endpoint, Outcome outcome, long queries, Costs costs, double saved) {}

  record OffloadDifference(String fingerprint, Instant at, String engine, boolean wasProven) {}

  record OffloadReport(List<OffloadTotal> totals, List<OffloadDifference> differences) {}

  OffloadReports(StoredOffloads store, Savings savings, Proofs proofs, Clock clock) {
    this.store = store;
    this.savings = savings;
    this.proofs = proofs;
    this.clock = clock;
  }

  Map<String, SystemTable<?>> tables() {
    return Map.of(
        "offload_checks",
        new SystemTable<>(
            viewer -> store.checks().filter(check -> viewer.maySee(check.user())), CHECKS),
        "offload_savings",
        new SystemTable<>(
            viewer -> viewer.admin() ? savings.all().stream() : Stream.empty(), SAVINGS));
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get(
                "/api/v1/offload",
                AccessLevel.VIEWER,
                "What offloading has saved in " + DAYS + " days, or would have")
            .returns(OffloadReport.class, call -> report()));
  }

  private OffloadReport report() {
    LocalDate before = LocalDate.now(clock).minusDays(DAYS);
    Map<List<?>, Use> sums = new LinkedHashMap<>();
    savings.all().stream()
        .filter(use -> use.day().isAfter(before))
        .forEach(use -> sums.merge(List.of(use.endpoint(), use.outcome()), use, Savings::sum));
    return new OffloadReport(
        sums.values().stream()
            .map(
                use ->
                    new OffloadTotal(
                        use.endpoint(),
                        use.outcome(),
                        use.queries(),
                        use.costs(),
                        Savings.saved(use)))
            .toList(),
        proofs.differences().stream()
            .map(
                each ->
                    new OffloadDifference(
                        each.fingerprint(), each.at(), each.engine(), each.wasProven()))
            .toList());
  }

  private static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
