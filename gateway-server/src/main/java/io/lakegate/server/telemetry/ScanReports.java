package io.lakegate.server.telemetry;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.server.http.Problem;
import io.lakegate.server.state.ExternalQueries;
import io.lakegate.server.telemetry.Receipt.Outcome;
import io.lakegate.sql.foreign.SqlReader;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Iceberg's reports on scans, in the format of the REST catalog's {@code metrics} route. */
final class ScanReports {
  private static final String SOURCE = "iceberg";

  private final Intake intake;
  private final InstantSource clock;
  private final SampleValues standIns;

  ScanReports(Intake intake, InstantSource clock) {
    this.intake = intake;
    this.clock = clock;
    this.standIns = new SampleValues(clock);
  }

  /** The {@code catalog} is ours, and goes before the one in the report. */
  Receipt take(JsonNode report, @Nullable String catalog) {
    if (!report.path("report-type").isTextual() || !report.path("table-name").isTextual()) {
      throw Problem.badRequest(
          "This is not a report of Iceberg's: it needs report-type and table-name.");
    }
    return intake.store(SOURCE, List.of(draft(report, catalog))).get(0);
  }

  private Intake.Draft draft(JsonNode report, @Nullable String catalog) {
    String engine = report.at("/metadata/engine-name").asText(SOURCE);
    if (!report.path("report-type").asText().matches("(?i)scan.report")) {
      return new Intake.Skipped(Outcome.NO_READS, null);
    } else if (engine.equals("trino")) {
      return new Intake.Skipped(
          Outcome.DUPLICATE, "Trino's scans are taken from its event listener");
    }
    List<String> path = List.of(report.path("table-name").asText().split("\\.", -1));
    TableFinder.Name name = TableFinder.Name.of(path, null, null);
    TableFinder finder = intake.finder(catalog == null ? Map.of() : Map.of(catalog, catalog));
    if (catalog != null) {
      name = new TableFinder.Name(catalog, name.schema(), name.table());
    }
    Optional<SqlReader.Table> found = finder.find(name);
    if (found.isEmpty()) {
      return new Intake.Skipped(Outcome.OTHER_TABLES, finder.explain(name));
    }
    SqlReader.Table table = found.get();
    TableState state = finder.view().state(table.name()).orElseThrow();
    // A report has no id, but its timings in nanoseconds tell it from every other.
    String digest = Digests.of(report.toString());
    Instant now = clock.instant();
    ReportedFilter filter = new ReportedFilter(table.schema(), standIns.of(state, digest), now);
    ScanFilter condition = filter.read(report.path("filter"));
    Set<Integer> projected =
        report
            .path("projected-field-ids")
            .valueStream()
            .map(JsonNode::asInt)
            .collect(Collectors.toSet());
    List<TableColumn> columns =
        table.schema().columns().stream()
            .filter(
                column -> projected.contains(column.id()) || filter.columns().contains(column.id()))
            .toList();
    TableScan scan =
        new TableScan(
            TableRef.of(table.name()), columns, condition, filter.columns(), Set.of(), Set.of());
    return new Intake.Ready(
        new ExternalQueries.Entry(
            new ExternalQueries.Key(digest, digest, 1),
            now,
            Duration.ZERO,
            Intake.user(engine),
            SOURCE,
            Digests.of(table.name() + " " + filter.columns()),
            intake.reads(finder, List.of(scan), Set.of())));
  }
}
