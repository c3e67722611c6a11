package io.lakegate.server.telemetry;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.TypeKind;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.ExternalReads;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.state.ExternalQueries;
import io.lakegate.server.state.StateStore;
import io.lakegate.server.state.StoredTelemetry.TelemetryCount;
import io.lakegate.server.telemetry.Receipt.Outcome;
import io.lakegate.sql.foreign.Dialect;
import io.lakegate.sql.foreign.SqlReader;
import io.lakegate.sql.foreign.UnreadableSql;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes every source's queries into the stored workload, and counts what became of them. */
final class Intake {
  private static final int MAX_USER_LENGTH = 200;

  /** How far back the layout advisor looks. */
  private static final Duration ADVISED_ON = Duration.ofDays(28);

  private final Lakehouse lakehouse;
  private final DataGuards guards;
  private final StateStore state;
  private final Supplier<GatewayConfig> config;
  private final InstantSource clock;

  /**
   * What a batch of queries has in common.
   *
   * @param catalogs our name for each of some catalogs, by the source's name
   * @param asNew whether to take them as having run just now
   */
  record Source(
      String name, Dialect dialect, ZoneId zone, Map<String, String> catalogs, boolean asNew) {}

  /** A query that is ready to be stored, or the receipt of one that will not be. */
  sealed interface Draft {}

  record Ready(ExternalQueries.Entry entry) implements Draft {}

  record Skipped(Receipt receipt) implements Draft {
    Skipped(Outcome outcome, @Nullable String reason) {
      this(new Receipt(outcome, reason));
    }
  }

  Intake(
      Lakehouse lakehouse,
      DataGuards guards,
      StateStore state,
      Supplier<GatewayConfig> config,
      InstantSource clock) {
    this.lakehouse = lakehouse;
    this.guards = guards;
    this.state = state;
    this.config = config;
    this.clock = clock;
  }

  TableFinder finder(Map<String, String> catalogs) {
    return new TableFinder(lakehouse, config.get(), catalogs);
  }

  /** An earlier query would not be kept, or not count for a layout. */
  Instant oldestUseful() {
    return Collections.max(
        List.of(state.external().oldestKept(), clock.instant().minus(ADVISED_ON)));
  }

  /** Gives a receipt for each query. If a catalog is down it fails, and stores none of them. */
  List<Receipt> take(Source source, List<ExternalQuery> queries) {
    TableFinder finder = finder(source.catalogs());
    return store(source.name(), queries.stream().map(each -> draft(source, each, finder)).toList());
  }

  private Draft draft(Source source, ExternalQuery query, TableFinder finder) {
    Instant now = clock.instant();
    Instant given = query.startedAt();
    Instant ranAt = given == null || source.asNew() || given.isAfter(now) ? now : given;
    if (query.isOwn()) {
      return new Skipped(Outcome.OWN, null);
    } else if (!query.succeeded()) {
      return new Skipped(Outcome.UNSUCCESSFUL, null);
    } else if (ranAt.isBefore(oldestUseful())) {
      return new Skipped(Outcome.TOO_OLD, null);
    }
    List<TableFinder.Name> missing = new ArrayList<>();
    SqlReader.Tables tables = finder.within(query.catalog(), query.schema(), missing::add);
    SqlReader.Reading reading;
    try {
      reading =
          SqlReader.read(
              query.sql(), query.prepared(), source.dialect(), ranAt.atZone(source.zone()), tables);
    } catch (UnreadableSql e) {
      return new Skipped(Outcome.UNREADABLE, e.getMessage());
    }
    if (reading.scans().isEmpty()) {
      return missing.isEmpty()
          ? new Skipped(Outcome.NO_READS, null)
          : new Skipped(Outcome.OTHER_TABLES, finder.explain(missing.get(0)));
    }
    return new Ready(
        new ExternalQueries.Entry(
            query.key(),
            ranAt,
            Duration.ofMillis(query.durationMs() == null ? 0 : Math.max(0, query.durationMs())),
            user(query.user()),
            source.name(),
            Digests.of(source.name() + " " + reading.template()),
            reads(finder, reading.scans(), reading.names())));
  }

  /** The engine's users are not the gateway's, even where they have the same names. */
  static String user(@Nullable String name) {
    String own = name == null || name.isBlank() ? "unknown" : name.strip().toLowerCase(Locale.ROOT);
    return own.substring(0, Math.min(own.length(), MAX_USER_LENGTH)) + " (external)";
  }

  /** The scans as they may be stored, with what they would read of today's files. */
  List<QueryEvent.Read> reads(TableFinder finder, List<TableScan> scans, Set<String> names) {
    List<FileScan> plans =
        scans.stream().map(scan -> (FileScan) finder.view().plan(plannable(scan))).toList();
    return ExternalReads.storable(guards, plans, names);
  }

  /** Other engines read types that the gateway does not serve. */
  private static TableScan plannable(TableScan scan) {
    return new TableScan(
        scan.table(),
        scan.projected().stream().filter(column -> !column.type().is(TypeKind.UNKNOWN)).toList(),
        scan.filter(),
        scan.filterColumns(),
        scan.joinColumns(),
        scan.groupColumns());
  }

  List<Receipt> store(String source, List<Draft> drafts) {
    Iterator<Boolean> added =
        state
            .external()
            .add(
                drafts.stream()
                    .filter(Ready.class::isInstance)
                    .map(draft -> ((Ready) draft).entry())
                    .toList())
            .iterator();
    List<Receipt> receipts = new ArrayList<>();
    for (Draft draft : drafts) {
      receipts.add(
          draft instanceof Ready ready
              ? Receipt.of(added.next() ? recorded(ready.entry()) : Outcome.DUPLICATE)
              : ((Skipped) draft).receipt());
    }
    receipts.stream()
        .collect(Collectors.groupingBy(Receipt::outcome))
        .forEach(
            (outcome, alike) ->
                count(
                    source,
                    outcome.name().toLowerCase(Locale.ROOT),
                    alike.size(),
                    alike.get(alike.size() - 1).reason()));
    return receipts;
  }

  void count(String source, String outcome, long number, @Nullable String reason) {
    state.telemetry().add(new TelemetryCount(source, outcome, number, clock.instant(), reason));
  }

  private static Outcome recorded(ExternalQueries.Entry entry) {
    return entry.reads().stream().allMatch(read -> read.filter().equals(ScanFilter.ALL))
        ? Outcome.UNFILTERED
        : Outcome.FILTERED;
  }
}
