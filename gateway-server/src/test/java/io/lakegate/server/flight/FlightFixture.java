package io.lakegate.server.flight;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.arrow.flight.CallOption;
import org.apache.arrow.flight.CallOptions;
import org.apache.arrow.flight.FlightCallHeaders;
import org.apache.arrow.flight.FlightClient;
import org.apache.arrow.flight.FlightInfo;
import org.apache.arrow.flight.FlightStream;
import org.apache.arrow.flight.HeaderCallOption;
import org.apache.arrow.flight.Location;
import org.apache.arrow.flight.sql.FlightSqlClient;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;

/** Ways into a {@link TestGateway} by Flight SQL. */
public final class FlightFixture {
  /** Would run for hours. It needs the table {@code kinds}, without which it takes no slot. */
  public static final String ENDLESS =
      "SELECT count(*) FROM kinds, generate_series(1, 3000000) x, generate_series(1, 3000000) y"
          + " WHERE (id + x + y) % 7 = 8";

  private FlightFixture() {}

  public static Connection jdbc(TestGateway gateway, String user, String endpoint)
      throws SQLException {
    return DriverManager.getConnection(
        gateway.gateway().flightUrl(endpoint), user, TestGateway.PASSWORD);
  }

  /** Arrow's own client, logged in. */
  record Client(
      BufferAllocator allocator, FlightClient flight, FlightSqlClient sql, CallOption[] options)
      implements AutoCloseable {
    static Client anonymous(int port, Map<String, String> headers) {
      BufferAllocator allocator = new RootAllocator();
      FlightClient flight =
          FlightClient.builder(allocator, Location.forGrpcInsecure("127.0.0.1", port)).build();
      FlightCallHeaders sent = new FlightCallHeaders();
      headers.forEach(sent::insert);
      CallOption[] options = {
        new HeaderCallOption(sent), CallOptions.timeout(60, TimeUnit.SECONDS)
      };
      return new Client(allocator, flight, new FlightSqlClient(flight), options);
    }

    static Client of(TestGateway gateway, String user) {
      return anonymous(gateway.gateway().flightPort(), Map.of()).as(user);
    }

    /** A new login on the same connection. */
    Client as(String user) {
      CallOption token = flight.authenticateBasicToken(user, TestGateway.PASSWORD).orElseThrow();
      return new Client(allocator, flight, sql, new CallOption[] {options[0], options[1], token});
    }

    FlightStream open(FlightInfo info) {
      return sql.getStream(info.getEndpoints().get(0).getTicket(), options);
    }

    List<String> rows(String query) throws Exception {
      return rows(sql.execute(query, options));
    }

    /** Also checks that the stream has the schema that was advertised. */
    List<String> rows(FlightInfo info) throws Exception {
      List<String> rows = new ArrayList<>();
      try (FlightStream stream = open(info)) {
        assertThat(info.getSchemaOptional()).contains(stream.getSchema());
        while (stream.next()) {
          VectorSchemaRoot batch = stream.getRoot();
          ValueVectorUtility.validateFull(batch);
          for (int i = 0; i < batch.getRowCount(); i++) {
            int row = i;
            rows.add(
                batch.getFieldVectors().stream()
                    .map(vector -> text(vector.getObject(row)))
                    .collect(joining("|")));
          }
        }
      }
      return rows;
    }

    private static String text(Object value) {
      return value instanceof byte[] bytes
          ? HexFormat.of().formatHex(bytes)
          : String.valueOf(value);
    }

    @Override
    public void close() throws InterruptedException {
      flight.close();
      allocator.close();
    }
  }
}
