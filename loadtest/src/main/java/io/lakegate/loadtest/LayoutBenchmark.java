package io.lakegate.loadtest;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.lakegate.agent.layout.LayoutDescription;
import io.lakegate.api.query.Amounts;
import io.lakegate.lake.layout.TableLayout;
import io.lakegate.loadtest.EventQueries.Query;
import io.lakegate.loadtest.EventQueries.Range;
import io.lakegate.loadtest.EventQueries.Workload;
import io.lakegate.server.wiring.Gateway;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Lets the advisor choose a layout for each of five workloads, then writes all the others too. */
@Command(name = "layout", description = "The advisor's layouts beside the best of all candidates.")
final class LayoutBenchmark implements Callable<Integer> {
  private static final double MOST_OVER_BEST = 1.2;
  private static final double MOST_ERROR = 0.25;
  private static final double LEAST_SPEED_UP = 3;
  private static final int QUERIES = 200;
  private static final int WARM_UP = 300;
  private static final long UNSEEN = 99;
  private static final String CONFIG =
      """
      listen: {postgres: 0, mysql: 0, flight: 0, admin: 0}
      result-cache: {enabled: false}
      maintenance: {interval: 1h, policies: {"*": {statistics: false}}}
      """;

  enum Part {
    BYTES,
    TIME
  }

  @Option(
      names = "--rows",
      description = "Rows for the bytes, which take 120 rewrites. Default: ${DEFAULT-VALUE}")
  private long rows = 500_000;

  @Option(names = "--timed-rows", description = "Rows for the times. Default: ${DEFAULT-VALUE}")
  private long timedRows = 6_000_000;

  @Option(names = "--workload", description = "The bytes of only this one, such as skewed.")
  private List<String> workloads = EventQueries.ALL.stream().map(Workload::name).toList();

  @Option(names = "--only", description = "BYTES or TIME. Default: both")
  private List<Part> parts = List.of(Part.values());

  @Override
  public Integer call() throws IOException, SQLException {
    try (ScratchFolder folder = ScratchFolder.create();
        Gateway gateway = ScratchGateway.start(CONFIG, folder);
        Connection connection = ScratchGateway.connect(gateway)) {
      System.out.printf(
          "Java %s on %d cores%n", Runtime.version(), Runtime.getRuntime().availableProcessors());
      boolean met = true;
      if (parts.contains(Part.TIME)) {
        met &= run(gateway, connection, folder, "timed", timedRows).timeTwoRanges();
      }
      if (parts.contains(Part.BYTES)) {
        Run run = run(gateway, connection, folder, "events", rows);
        for (String name : workloads) {
          met &= run.judge(EventQueries.named(name));
        }
      }
      System.out.printf("%nTargets: %s%n", met ? "met" : "MISSED");
      return met ? 0 : 1;
    }
  }

  private static Run run(
      Gateway gateway, Connection connection, ScratchFolder folder, String name, long rows)
      throws SQLException {
    System.out.printf("%n%,d events%n", rows);
    return new Run(
        connection, new EventLake(gateway.lakehouse(), connection, folder.path(), name, rows));
  }

  private record Run(Connection connection, EventLake lake) {
    boolean judge(Workload workload) throws IOException, SQLException {
      String table = lake.newTable();
      List<Query> recorded = List.of();
      double before = 0;
      for (int phase = 0; phase < workload.phases().size(); phase++) {
        recorded = workload.draw(phase, QUERIES, phase);
        before = bytes(table, recorded);
        queryAndMaintain(table, recorded);
      }
      double realised = before / bytes(table, recorded);
      double predicted =
          Double.parseDouble(
              first(
                  "SELECT predicted_gain FROM system.layout_outcomes WHERE table_name = '%s' ORDER BY recorded_at DESC"
                      .formatted(table)));
      Set<String> files = locations(table);
      queryAndMaintain(table, List.of());
      queryAndMaintain(table, workload.draw(workload.lastPhase(), QUERIES, UNSEEN + 1));
      boolean settled = locations(table).equals(files);

      System.out.printf("%n%s%n", workload.name());
      double overBest = compare(workload, table);
      System.out.printf(
          "  chosen reads %.2fx the best; gain predicted %.1f, realised %.1f (%+.0f%%); %s%n",
          overBest,
          predicted,
          realised,
          100 * (predicted / realised - 1),
          settled ? "no second rewrite" : "REWRITTEN AGAIN");
      return overBest <= MOST_OVER_BEST
          && Math.abs(predicted / realised - 1) <= MOST_ERROR
          && settled;
    }

    /**
     * On queries that the advisor has not seen. Returns the chosen layout's bytes over the best's.
     */
    private double compare(Workload workload, String chosen) throws IOException, SQLException {
      List<Query> unseen = workload.draw(workload.lastPhase(), QUERIES, UNSEEN);
      List<Range> ranges = new ArrayList<>();
      for (int phase = 0; phase < workload.phases().size(); phase++) {
        workload.draw(phase, QUERIES, phase).forEach(query -> ranges.addAll(query.ranges()));
      }
      Map<String, Long> uses = ranges.stream().collect(groupingBy(Range::column, counting()));
      List<String> columns = uses.keySet().stream().sorted().toList();
      String mostFiltered = Collections.max(columns, Comparator.comparing(uses::get));
      List<TableLayout> candidates =
          lake.candidates(
              columns,
              ranges.stream()
                  .filter(range -> range.from() == range.to())
                  .map(Range::column)
                  .collect(toSet()));
      TableLayout best = TableLayout.ARRIVAL;
      double least = Double.MAX_VALUE;
      for (TableLayout layout : candidates) {
        double bytes = written(layout, unseen);
        if (bytes < least) {
          best = layout;
          least = bytes;
        }
      }
      double bytes = bytes(chosen, unseen);
      TableLayout obvious = lake.sortedBy(List.of(mostFiltered));
      print("chosen", bytes, TableLayout.declaredBy(lake.load(chosen)), chosen);
      print("best of " + candidates.size(), least, best, chosen);
      print("bin-pack", written(TableLayout.ARRIVAL, unseen), TableLayout.ARRIVAL, chosen);
      print("most filtered", written(obvious, unseen), obvious, chosen);
      return bytes / least;
    }

    /** Each query goes to the three tables in turn, so that all meet the same noise. */
    boolean timeTwoRanges() throws SQLException {
      Workload workload = EventQueries.TWO_RANGES;
      String chosen = lake.newTable();
      queryAndMaintain(chosen, workload.draw(0, QUERIES / 4, 0));
      System.out.printf(
          "%n%s%n", first("SELECT reason FROM system.maintenance_events WHERE operation = 'sort'"));
      List<String> tables = List.of(lake.newTable(), lake.write(TableLayout.ARRIVAL), chosen);
      for (Query query : workload.draw(0, WARM_UP, UNSEEN + 1)) {
        first(query.sql(chosen));
      }
      boolean met = true;
      System.out.printf("%nmedian ms   fragmented   bin-packed   chosen%n");
      for (String column : List.of("amount", "score")) {
        List<Histogram> nanos =
            Stream.generate(() -> new Histogram(3)).limit(tables.size()).toList();
        for (Query query : workload.draw(0, QUERIES / 2, UNSEEN)) {
          if (query.columns().contains(column)) {
            time(query, tables, nanos);
          }
        }
        double[] ms =
            nanos.stream().mapToDouble(each -> each.getValueAtPercentile(50) / 1e6).toArray();
        System.out.printf(
            "%-9s %12.1f %12.1f %8.1f   %.1fx and %.1fx as fast%n",
            column, ms[0], ms[1], ms[2], ms[0] / ms[2], ms[1] / ms[2]);
        met &= ms[0] / ms[2] >= LEAST_SPEED_UP;
      }
      return met;
    }

    private void time(Query query, List<String> tables, List<Histogram> nanos) throws SQLException {
      List<String> answers = new ArrayList<>();
      for (int i = 0; i < tables.size(); i++) {
        long start = System.nanoTime();
        answers.add(first(query.sql(tables.get(i))));
        nanos.get(i).recordValue(System.nanoTime() - start);
      }
      if (Set.copyOf(answers).size() > 1) {
        throw new IllegalStateException("the layouts gave different answers: " + answers);
      }
    }

    private void queryAndMaintain(String table, List<Query> queries) throws SQLException {
      for (Query query : queries) {
        first(query.sql(table));
      }
      first("SELECT count(*) FROM system.queries"); // Waits until they are all recorded.
      first("CALL system.maintain('public." + table + "')");
    }

    private double written(TableLayout layout, List<Query> queries)
        throws IOException, SQLException {
      String table = lake.write(layout);
      double bytes = bytes(table, queries);
      lake.deleteFiles(table);
      return bytes;
    }

    private double bytes(String table, List<Query> queries) throws IOException {
      return BytesRead.of(lake.load(table), lake.files(table), queries);
    }

    private Set<String> locations(String table) {
      return lake.files(table).stream().map(file -> file.location()).collect(toSet());
    }

    private void print(String label, double bytes, TableLayout layout, String table) {
      System.out.printf(
          "  %-14s %9s  %s%n",
          label,
          Amounts.size(Math.round(bytes)),
          LayoutDescription.of(layout, lake.load(table).schema()).inWords());
    }

    /** The first row, with spaces between its values. */
    private String first(String sql) throws SQLException {
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery(sql)) {
        if (!result.next()) {
          throw new IllegalStateException("no row from " + sql);
        }
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
          values.add(result.getString(i));
        }
        return String.join(" ", values);
      }
    }
  }
}
