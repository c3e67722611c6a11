package io.lakegate.loadtest;

import java.net.URI;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.LockSupport;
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
import org.postgresql.copy.CopyOut;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "streaming",
    description = "Streams a large result to a slow reader, and watches the gateway's memory.")
final class StreamingBenchmark implements Callable<Integer> {
  private static final int HEAP_MB = 512;
  private static final double MAX_GROWTH = 1.25;
  private static final int PAUSES = 20;
  private static final Duration PAUSE = Duration.ofSeconds(2);
  private static final String QUERY = "SELECT id, amount, label FROM public.numbers";

  private enum Protocol {
    POSTGRES,
    MYSQL,
    FLIGHT
  }

  @Option(names = "--rows", description = "Default: ${DEFAULT-VALUE}")
  private long rows = 100_000_000;

  @Option(names = "--protocol", description = "${COMPLETION-CANDIDATES}. Default: all")
  private List<Protocol> protocols = new ArrayList<>();

  @Override
  public Integer call() throws Exception {
    boolean met = true;
    try (ScratchFolder folder = ScratchFolder.create()) {
      try (GatewayProcess gateway = GatewayProcess.start(folder.path(), HEAP_MB);
          Connection connection = gateway.connect("Postgres");
          Statement statement = connection.createStatement()) {
        statement.execute(
            "CREATE TABLE numbers AS SELECT n::bigint AS id, (n %% 9973)::numeric(10,2) AS amount, 'row ' || n %% 1000 AS label FROM generate_series(1, %d) n"
                .formatted(rows));
      }
      for (Protocol protocol : protocols.isEmpty() ? List.of(Protocol.values()) : protocols) {
        try (GatewayProcess gateway = GatewayProcess.start(folder.path(), HEAP_MB)) {
          SlowReader reader = new SlowReader(gateway);
          switch (protocol) {
            case POSTGRES -> readPostgres(gateway, reader);
            case MYSQL -> readMysql(gateway, reader);
            case FLIGHT -> readFlight(gateway, reader);
          }
          met &= reader.report(protocol);
        }
      }
    }
    System.out.printf(
        "Target of every row, with native memory within %.2f times its early peak: %s%n",
        MAX_GROWTH, met ? "met" : "MISSED");
    return met ? 0 : 1;
  }

  /** With a fetch size the server would only wait to be asked; COPY must heed the socket. */
  private static void readPostgres(GatewayProcess gateway, SlowReader reader) throws SQLException {
    try (Connection connection = gateway.connect("Postgres")) {
      CopyOut copy =
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyOut("COPY (" + QUERY + ") TO STDOUT");
      for (byte[] line = copy.readFromCopy(); line != null; line = copy.readFromCopy()) {
        long id = 0;
        for (int i = 0; line[i] != '\t'; i++) {
          id = id * 10 + (line[i] - '0');
        }
        reader.accept(id);
      }
    }
  }

  private static void readMysql(GatewayProcess gateway, SlowReader reader) throws SQLException {
    try (Connection connection = gateway.connect("MySQL");
        Statement statement = connection.createStatement()) {
      // Connector/J's way to read rows as they arrive.
      statement.setFetchSize(Integer.MIN_VALUE);
      try (ResultSet result = statement.executeQuery(QUERY)) {
        while (result.next()) {
          reader.accept(result.getLong(1));
        }
      }
    }
  }

  private static void readFlight(GatewayProcess gateway, SlowReader reader) throws Exception {
    URI address = URI.create(gateway.url("Flight").substring("jdbc:".length()));
    Location location = Location.forGrpcInsecure(address.getHost(), address.getPort());
    try (BufferAllocator allocator = new RootAllocator()) {
      FlightClient client = FlightClient.builder(allocator, location).build();
      CallOption token =
          client.authenticateBasicToken(GatewayProcess.USER, gateway.password()).orElseThrow();
      FlightInfo info = new FlightSqlClient(client).execute(QUERY, token);
      FlightStream stream = client.getStream(info.getEndpoints().get(0).getTicket(), token);
      while (stream.next()) {
        BigIntVector ids = (BigIntVector) stream.getRoot().getVector(0);
        for (int row = 0; row < ids.getValueCount(); row++) {
          reader.accept(ids.get(row));
        }
      }
      stream.close();
      client.close();
    }
  }

  /**
   * Pauses now and then, and looks at the gateway's memory once every buffer has had time to fill.
   */
  private final class SlowReader {
    private final GatewayProcess gateway;
    private final long start = System.nanoTime();
    private final long rowsBetweenPauses = Math.max(1, rows / PAUSES);
    private final List<Long> nativeMegabytes = new ArrayList<>();
    private long count;
    private long sum;

    SlowReader(GatewayProcess gateway) {
      this.gateway = gateway;
    }

    void accept(long id) {
      sum += id;
      if (count++ % rowsBetweenPauses == 0) {
        LockSupport.parkNanos(PAUSE.toNanos());
        nativeMegabytes.add(gateway.residentMegabytes() - HEAP_MB);
      }
    }

    boolean report(Protocol protocol) {
      long early = Collections.max(nativeMegabytes.subList(0, Math.min(3, nativeMegabytes.size())));
      long peak = Collections.max(nativeMegabytes);
      boolean whole = count == rows && sum == rows * (rows + 1) / 2;
      System.out.printf(
          "%s: %,d rows (%s) in %d s; native memory %d MB early, %d MB at most (%.2f times)%n  %s%n",
          protocol,
          count,
          whole ? "all right" : "WRONG",
          Duration.ofNanos(System.nanoTime() - start).toSeconds(),
          early,
          peak,
          (double) peak / early,
          nativeMegabytes);
      return whole && peak <= early * MAX_GROWTH;
    }
  }
}
