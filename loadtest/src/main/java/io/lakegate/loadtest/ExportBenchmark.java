package io.lakegate.loadtest;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyOut;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Each client receives every column and adds up the first, so that its own work stays small. */
@Command(
    name = "export",
    description = "All line items over the Postgres wire and Flight SQL, beside PostgreSQL.")
final class ExportBenchmark implements Callable<Integer> {
  private static final double WIRE_TARGET = 1;
  private static final double FLIGHT_TARGET = 3;
  private static final int FETCH_SIZE = 10_000;
  private static final String QUERY = "SELECT * FROM tpch.lineitem";

  @Mixin private SpeedLake.Options options = new SpeedLake.Options();

  @Option(names = "--rounds", description = "The best of them counts. Default: ${DEFAULT-VALUE}")
  private int rounds = 6;

  private record Tally(long rows, long sum) {}

  @Override
  public Integer call() throws Exception {
    List<Tally> tallies = new ArrayList<>();
    double real = 0;
    double wire = 0;
    double flight = 0;
    try (SpeedLake lake = options.open("");
        LocalPostgres postgres = new LocalPostgres(lake.folder());
        Connection theirs = postgres.connect();
        Connection ours = lake.connectUncached()) {
      copyUnlessThere(ours, theirs);
      int flightPort = lake.lake().gateway().flightPort();
      for (int round = 0; round < rounds; round++) {
        real = Math.max(real, rate("PostgreSQL", () -> read(theirs), tallies));
        wire = Math.max(wire, rate("Lakegate, Postgres wire", () -> read(ours), tallies));
        flight = Math.max(flight, rate("Lakegate, Flight SQL", () -> fly(flightPort), tallies));
      }
    }
    if (tallies.stream().distinct().count() > 1) {
      throw new IllegalStateException("the answers differ: " + tallies);
    }
    boolean wireMet = Target.atLeast(WIRE_TARGET, wire / real, "Postgres wire over PostgreSQL");
    boolean flightMet = Target.atLeast(FLIGHT_TARGET, flight / wire, "Flight over Postgres wire");
    return wireMet && flightMet ? 0 : 1;
  }

  private static double rate(String label, Callable<Tally> reader, List<Tally> tallies)
      throws Exception {
    long start = System.nanoTime();
    Tally tally = reader.call();
    double rate = tally.rows() * 1e9 / (System.nanoTime() - start);
    tallies.add(tally);
    System.out.printf("  %-24s %,d rows at %,10.0f a second%n", label, tally.rows(), rate);
    return rate;
  }

  private static Tally read(Connection connection) throws SQLException {
    long rows = 0;
    long sum = 0;
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.setFetchSize(FETCH_SIZE);
      try (ResultSet result = statement.executeQuery(QUERY)) {
        for (; result.next(); rows++) {
          sum += result.getLong(1);
        }
      }
    }
    connection.commit();
    return new Tally(rows, sum);
  }

  private static Tally fly(int port) throws Exception {
    long rows = 0;
    long sum = 0;
    try (BufferAllocator allocator = new RootAllocator()) {
      FlightClient client =
          FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", port)).build();
      CallOption token = client.authenticateBasicToken("bench", "bench").orElseThrow();
      FlightInfo info = new FlightSqlClient(client).execute(QUERY, token);
      FlightStream stream = client.getStream(info.getEndpoints().get(0).getTicket(), token);
      while (stream.next()) {
        BigIntVector keys = (BigIntVector) stream.getRoot().getVector(0);
        for (int row = 0; row < keys.getValueCount(); row++, rows++) {
          sum += keys.get(row);
        }
      }
      stream.close();
      client.close();
    }
    return new Tally(rows, sum);
  }

  /** In one transaction, so that the rows are all there, and frozen as after a vacuum. */
  private static void copyUnlessThere(Connection from, Connection to) throws SQLException {
    try (ResultSet tables = to.getMetaData().getTables(null, "tpch", "lineitem", null)) {
      if (tables.next()) {
        return;
      }
    }
    to.setAutoCommit(false);
    SpeedLake.execute(to, "CREATE SCHEMA tpch");
    SpeedLake.execute(to, "CREATE TABLE tpch.lineitem " + columns(from));
    CopyOut source =
        from.unwrap(PGConnection.class).getCopyAPI().copyOut("COPY (" + QUERY + ") TO STDOUT");
    CopyIn target =
        to.unwrap(PGConnection.class).getCopyAPI().copyIn("COPY tpch.lineitem FROM STDIN (FREEZE)");
    for (byte[] line = source.readFromCopy(); line != null; line = source.readFromCopy()) {
      target.writeToCopy(line, 0, line.length);
    }
    target.endCopy();
    SpeedLake.execute(to, "ANALYZE tpch.lineitem");
    to.commit();
    SpeedLake.execute(to, "CHECKPOINT");
  }

  private static String columns(Connection gateway) throws SQLException {
    StringJoiner columns = new StringJoiner(", ", "(", ")");
    try (Statement statement = gateway.createStatement();
        ResultSet none = statement.executeQuery(QUERY + " LIMIT 0")) {
      ResultSetMetaData types = none.getMetaData();
      for (int i = 1; i <= types.getColumnCount(); i++) {
        columns.add(types.getColumnName(i) + " " + types.getColumnTypeName(i));
      }
    }
    return columns.toString();
  }
}
