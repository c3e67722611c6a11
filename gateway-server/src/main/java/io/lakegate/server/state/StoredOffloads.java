package io.lakegate.server.state;

import static io.lakegate.server.state.StoredForms.label;
import static io.lakegate.server.state.StoredForms.micros;

import io.lakegate.api.table.TableName;
import io.lakegate.server.http.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What has been learnt by comparing answers with a pass-through cluster's, and what that saved. */
public final class StoredOffloads {
  /** A proof that no sample has confirmed for this long must be made again. */
  public static final Duration PROOF_LIFETIME = Duration.ofDays(7);

  private static final int CHECKS_KEPT = 100_000;

  private final StateDatabase database;
  private final Clock clock;

  /** What the same work takes on the cluster, and on an engine of ours. */
  public record Costs(
      double trinoMillis,
      double trinoCpuMillis,
      double trinoCost,
      double engineMillis,
      double engineCost) {
    public static final Costs NONE = new Costs(0, 0, 0, 0, 0);

    public Costs plus(Costs other) {
      return new Costs(
          trinoMillis + other.trinoMillis,
          trinoCpuMillis + other.trinoCpuMillis,
          trinoCost + other.trinoCost,
          engineMillis + other.engineMillis,
          engineCost + other.engineCost);
    }

    public Costs onEngine(double millis, double cost) {
      return new Costs(trinoMillis, trinoCpuMillis, trinoCost, millis, cost);
    }
  }

  public enum Verdict {
    SAME,
    DIFFERENT,
    NOT_COMPARABLE
  }

  /** The reason quotes no value. */
  public record Check(
      Instant at,
      String fingerprint,
      String queryId,
      String user,
      String endpoint,
      Verdict verdict,
      @Nullable String reason,
      @Nullable String engine,
      Costs costs) {}

  /** A table or a view as the cluster names it, and the columns that a query needs a right to. */
  public record Need(TableName relation, boolean view, Set<String> columns) {}

  /**
   * One engine's record on one variant of a query.
   *
   * @param sufficient false while the only matches are a few empty results
   * @param costs of the latest match
   */
  public record Proof(
      String variant,
      String engine,
      int matches,
      boolean sufficient,
      List<Need> needs,
      Costs costs) {}

  /**
   * The first answer of a kind that was unlike the cluster's.
   *
   * @param wasProven whether clients may have had the engine's answers
   */
  public record Difference(
      String fingerprint,
      Instant at,
      String engine,
      String reason,
      List<TableName> tables,
      boolean wasProven) {}

  public enum Outcome {
    OFFLOADED,
    /** In shadow mode. */
    COULD_BE_OFFLOADED,
    PASSED_THROUGH,
    /** The gateway's own comparisons, and its questions about rights. */
    CHECKS
  }

  public record Use(LocalDate day, String endpoint, Outcome outcome, long queries, Costs costs) {}

  StoredOffloads(StateDatabase database, Clock clock) {
    this.database = database;
    this.clock = clock;
  }

  public void add(Check check) {
    Costs costs = check.costs();
    database.writeUnsynced(
        transaction ->
            transaction.execute(
                "INSERT INTO offload_checks VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                StateDatabase.reserve(transaction, "offload_checks", 1),
                micros(check.at()),
                check.fingerprint(),
                check.queryId(),
                check.user(),
                check.endpoint(),
                label(check.verdict()),
                check.reason(),
                check.engine(),
                costs.trinoMillis(),
                costs.trinoCpuMillis(),
                costs.trinoCost(),
                costs.engineMillis(),
                costs.engineCost()));
  }

  /** Newest first. */
  public Stream<Check> checks() {
    return database.newestFirst(
        "offload_checks",
        (row, context) ->
            new Check(
                StoredForms.instant(row, "checked_at"),
                row.getString("fingerprint"),
                row.getString("query_id"),
                row.getString("user_name"),
                row.getString("endpoint"),
                StoredForms.labelled(Verdict.class, row.getString("verdict")),
                row.getString("reason"),
                row.getString("engine"),
                costs(row)));
  }

  public void add(String fingerprint, Proof proof) {
    String sql =
        """
        INSERT INTO offload_proofs VALUES (?, ?, ?, ?, ?) ON CONFLICT (fingerprint, variant, engine)
        DO UPDATE SET proof_json = excluded.proof_json, checked_at = excluded.checked_at
        """;
    database.writeUnsynced(
        transaction ->
            transaction.execute(
                sql,
                fingerprint,
                proof.variant(),
                proof.engine(),
                Json.text(proof),
                micros(clock.instant())));
  }

  public void withdrawProofs(String fingerprint) {
    database.write(
        transaction ->
            transaction.execute("DELETE FROM offload_proofs WHERE fingerprint = ?", fingerprint));
  }

  public List<Proof> proofs(String fingerprint, String variant) {
    return documents(
        Proof.class,
        "SELECT proof_json FROM offload_proofs WHERE fingerprint = ? AND variant = ? AND checked_at > ?",
        fingerprint,
        variant,
        micros(clock.instant().minus(PROOF_LIFETIME)));
  }

  public void add(Difference difference) {
    database.write(
        transaction ->
            transaction.execute(
                "INSERT INTO offload_differences VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
                difference.fingerprint(),
                Json.text(difference),
                micros(difference.at())));
  }

  public boolean hasDiffered(String fingerprint) {
    String sql = "SELECT difference_json FROM offload_differences WHERE fingerprint = ?";
    return !documents(Difference.class, sql, fingerprint).isEmpty();
  }

  /** Newest first. */
  public List<Difference> differences(Instant since, int limit) {
    return documents(
        Difference.class,
        "SELECT difference_json FROM offload_differences WHERE found_at >= ? ORDER BY found_at DESC LIMIT ?",
        micros(since),
        limit);
  }

  /** Adds to the sums. */
  public void add(Collection<Use> uses) {
    String sums =
        Stream.of(
                "queries",
                "trino_millis",
                "trino_cpu_millis",
                "trino_cost",
                "engine_millis",
                "engine_cost")
            .map("%1$s = offload_use.%1$s + excluded.%1$s"::formatted)
            .collect(Collectors.joining(", "));
    String sql =
        "INSERT INTO offload_use VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
            + " ON CONFLICT (epoch_day, endpoint, outcome) DO UPDATE SET "
            + sums;
    database.writeUnsynced(
        transaction -> {
          StateDatabase.lock(transaction, "offload_use");
          for (Use use : uses) {
            transaction.execute(
                sql,
                use.day().toEpochDay(),
                use.endpoint(),
                label(use.outcome()),
                use.queries(),
                use.costs().trinoMillis(),
                use.costs().trinoCpuMillis(),
                use.costs().trinoCost(),
                use.costs().engineMillis(),
                use.costs().engineCost());
          }
          return uses.size();
        });
  }

  /** Newest first. */
  public List<Use> uses() {
    return database.read(
        handle ->
            handle
                .select("SELECT * FROM offload_use ORDER BY epoch_day DESC, endpoint, outcome")
                .map(
                    (row, context) ->
                        new Use(
                            LocalDate.ofEpochDay(row.getLong("epoch_day")),
                            row.getString("endpoint"),
                            StoredForms.labelled(Outcome.class, row.getString("outcome")),
                            row.getLong("queries"),
                            costs(row)))
                .list());
  }

  void trim() {
    database.useHandle(
        handle -> {
          handle.execute(
              "DELETE FROM offload_checks WHERE seq <= ?",
              StateDatabase.lastSeq(handle, "offload_checks") - CHECKS_KEPT);
          handle.execute(
              "DELETE FROM offload_proofs WHERE checked_at < ?",
              micros(clock.instant().minus(PROOF_LIFETIME)));
        });
  }

  private <T> List<T> documents(Class<T> type, String sql, Object... values) {
    return database.read(
        handle ->
            handle
                .select(sql, values)
                .mapTo(String.class)
                .map(json -> Json.parse(json, type))
                .list());
  }

  private static Costs costs(ResultSet row) throws SQLException {
    return new Costs(
        row.getDouble("trino_millis"),
        row.getDouble("trino_cpu_millis"),
        row.getDouble("trino_cost"),
        row.getDouble("engine_millis"),
        row.getDouble("engine_cost"));
  }
}
