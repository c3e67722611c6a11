package io.lakegate.loadtest;

import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.concurrent.Callable;
import org.postgresql.PGConnection;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Both servers get the same file from the same driver, into a new table without an index, and have
 * the rows on disk when they answer. The first load counts like any other.
 */
@Command(name = "copy", description = "COPY of TPC-H's line items, beside PostgreSQL.")
final class CopyBenchmark implements Callable<Integer> {
  private static final double TARGET = 1.5;
  private static final int HEAP_MEGABYTES = 512;

  private static final String COLUMNS =
      """
      orderkey bigint, partkey bigint, suppkey bigint, linenumber int, quantity numeric(15, 2),
      extendedprice numeric(15, 2), discount numeric(15, 2), tax numeric(15, 2), returnflag char(1),
      linestatus char(1), shipdate date, commitdate date, receiptdate date, shipinstruct varchar(25),
      shipmode varchar(10), comment varchar(44)""";

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}")
  private double scale = 1;

  @Option(names = "--rounds", description = "Each server's best counts. Default: ${DEFAULT-VALUE}")
  private int rounds = 3;

  private record Load(double seconds, String digest) {}

  @Override
  public Integer call() throws IOException, SQLException {
    double ours = Double.MAX_VALUE;
    double theirs = Double.MAX_VALUE;
    try (ScratchFolder folder = ScratchFolder.create();
        LocalPostgres postgres = new LocalPostgres(folder.path());
        GatewayProcess gateway = GatewayProcess.start(folder.path(), HEAP_MEGABYTES)) {
      Path file = writeLineItems(folder.path().resolve("lineitem.tbl"));
      for (int round = 1; round <= rounds; round++) {
        Load lake = load(gateway.connect("Postgres"), file, "");
        // Or else PostgreSQL's background work would slow the next load.
        Load heap = load(postgres.connect(), file, "CHECKPOINT");
        Expect.that(
            lake.digest().equals(heap.digest()), "%s is not %s", lake.digest(), heap.digest());
        System.out.printf(
            "  %d MB  Lakegate %5.1f s (%d MB resident)   PostgreSQL %5.1f s%n",
            Files.size(file) >> 20, lake.seconds(), gateway.residentMegabytes(), heap.seconds());
        ours = Math.min(ours, lake.seconds());
        theirs = Math.min(theirs, heap.seconds());
      }
    }
    return Target.atLeast(TARGET, theirs / ours, "Lakegate's rate over PostgreSQL's") ? 0 : 1;
  }

  private Path writeLineItems(Path file) throws IOException {
    try (BufferedWriter out = Files.newBufferedWriter(file)) {
      for (LineItem item : new LineItemGenerator(scale, 1, 1)) {
        String line = item.toLine();
        out.append(line, 0, line.lastIndexOf('|')).append('\n');
      }
    }
    return file;
  }

  private static Load load(Connection connection, Path file, String afterwards)
      throws IOException, SQLException {
    try (connection;
        Statement statement = connection.createStatement();
        InputStream rows = Files.newInputStream(file)) {
      statement.execute("CREATE TABLE lineitem (" + COLUMNS + ")");
      long start = System.nanoTime();
      connection
          .unwrap(PGConnection.class)
          .getCopyAPI()
          .copyIn("COPY lineitem FROM STDIN (DELIMITER '|')", rows);
      double seconds = (System.nanoTime() - start) / 1e9;
      ResultSet digest =
          statement.executeQuery(
              "SELECT concat_ws(' ', count(*), sum(extendedprice), max(shipdate), sum(length(comment))) FROM lineitem");
      digest.next();
      Load load = new Load(seconds, digest.getString(1));
      statement.execute("DROP TABLE lineitem; " + afterwards);
      return load;
    }
  }
}
