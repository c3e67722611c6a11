package io.lakegate.server.mcp;

import io.lakegate.server.TestGateway;
import io.lakegate.server.flight.EveryType;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;

/** A gateway with an endpoint for each kind of guard. */
final class McpLake {
  static final String TOKEN = "the-token-of-the-bot-0123456789";

  private McpLake() {}

  static TestGateway start(Path folder) throws SQLException {
    TestGateway gateway =
        TestGateway.start(
            folder,
            """
            users:
              ana: {password: correct horse, admin: true}
              amy: {password: correct horse, roles: [approver], endpoints: [lakegate]}
              bot: {password: correct horse, token: %s, endpoints: [agents, held, capped]}
            endpoints:
              lakegate: {}
              held: {guards: {approval: {writes: true, maintenance: true}}}
              capped: {guards: {max-rows: 2}}
              agents:
                guards:
                  read-only: true
                  masks:
                    - {column: lake.shop.people.email, with: redact}
                    - {column: lake.shop.people.salary, with: exclude}
                  row-filters: [{table: lake.shop.tickets, where: "id = 1"}]
                  tables: {deny: ["lake.hr.*"]}
            maintenance: {interval: 1s}
            routing-rules: [{name: closed, when: {table: lake.shop.closed, protocol: mcp}, deny: it is closed}]
            """
                .formatted(TOKEN));
    try (Connection ana = gateway.connect()) {
      TestGateway.execute(
          ana,
          "CREATE SCHEMA shop",
          "CREATE SCHEMA hr",
          "CREATE TABLE shop.orders (id bigint NOT NULL, person bigint, amount numeric(10,2), day date) PARTITIONED BY (month(day))",
          "INSERT INTO shop.orders SELECT n, 1, n * 1.25, date '2024-01-01' + n FROM generate_series(1, 5) n",
          "CREATE TABLE shop.people (id bigint, email text, salary bigint) PARTITIONED BY (salary)",
          "INSERT INTO shop.people VALUES (1, 'a@example.test', 987654)",
          "CREATE TABLE shop.tickets AS SELECT n AS id FROM generate_series(1, 77) n",
          "CREATE TABLE shop.closed (id bigint)",
          "CREATE TABLE shop.\"Odd.Name\" (\"select\" bigint)",
          "CREATE TABLE hr.reviews AS SELECT 1::bigint AS person");
    }
    EveryType.create(gateway, "kinds");
    return gateway;
  }
}
