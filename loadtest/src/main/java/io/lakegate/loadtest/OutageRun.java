package io.lakegate.loadtest;

import static java.util.Objects.requireNonNull;

import io.lakegate.lake.catalog.RoutingFileIO;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * For each service in turn, starts a gateway that reaches it through a relay, and runs an {@link
 * OutageDrill}. The gateway keeps its default timeouts, so each takes some minutes.
 */
@Command(
    name = "outage",
    description = "A slow, failing or vanished S3, catalog, Trino and state database.")
final class OutageRun implements Callable<Integer> {
  private static final String TRINO_CATALOG =
      """
      CREATE CATALOG %s USING iceberg WITH (
        "iceberg.catalog.type" = 'rest', "iceberg.rest-catalog.uri" = 'http://127.0.0.1:%d',
        "fs.native-s3.enabled" = 'true', "s3.endpoint" = 'http://127.0.0.1:%d',
        "s3.region" = 'us-east-1', "s3.path-style-access" = 'true',
        "s3.aws-access-key" = 'lakegate', "s3.aws-secret-key" = 'lakegate-secret')
      """;
  private static final String TRINO_ENGINE =
      """
      engines:
        local: {}
        cluster: {type: trino, url: "jdbc:trino://127.0.0.1:%d", catalogs: {lake: %s}}
      routing-rules: [{name: prefer-trino, when: {statement: select}, engines: [cluster]}]
      """;

  private enum Service {
    S3_BEHIND_JDBC,
    S3_BEHIND_REST,
    JDBC,
    REST,
    STATE,
    TRINO
  }

  @Option(names = "--minio", required = true, description = "The port of `.ci/service minio`")
  private int minio;

  @Option(
      names = "--postgres",
      required = true,
      description = "The port of a PostgreSQL on loopback that trusts the user postgres")
  private int postgres;

  @Option(names = "--trino", description = "What `.ci/trino start` printed")
  private @Nullable String trino;

  @Option(
      names = "--services",
      split = ",",
      description = "Of ${COMPLETION-CANDIDATES}. Default: all, and TRINO only with --trino")
  private Set<Service> services = EnumSet.noneOf(Service.class);

  @Override
  public Integer call() throws Exception {
    if (services.isEmpty()) {
      services =
          EnumSet.range(Service.S3_BEHIND_JDBC, trino == null ? Service.STATE : Service.TRINO);
    }
    Expect.that(trino != null || !services.contains(Service.TRINO), "TRINO needs --trino");
    try (Connection server = DriverManager.getConnection(url(postgres, "postgres"))) {
      for (Service service : services) {
        String database = "outage_" + UUID.randomUUID().toString().replace("-", "");
        Ledger.execute(server, "CREATE DATABASE " + database);
        try {
          run(service, database);
        } finally {
          Ledger.execute(server, "DROP DATABASE " + database + " WITH (FORCE)");
        }
      }
    }
    System.out.println("Every error was clear and in time, nothing was lost, and service resumed");
    return 0;
  }

  private void run(Service service, String database) throws Exception {
    try (JdbcCatalog direct = directCatalog(database);
        RestCatalogServer rest = new RestCatalogServer(direct);
        Relay relay = new Relay(port(service, rest));
        ScratchFolder folder = ScratchFolder.create();
        GatewayProcess gateway =
            GatewayProcess.start(
                folder.path(), 256, config(service, database, relay.port(), rest), List.of());
        OutageDrill drill =
            new OutageDrill(service.name(), gateway, relay, direct, folder.path())) {
      if (service != Service.TRINO) {
        drill.run();
        return;
      }
      try (Connection cluster = DriverManager.getConnection(trino, "loadtest", null)) {
        Ledger.execute(cluster, TRINO_CATALOG.formatted(database, rest.port(), minio));
        try {
          drill.alsoOn("cluster");
          drill.run();
        } finally {
          Ledger.execute(cluster, "DROP CATALOG " + database);
        }
      }
    }
  }

  private int port(Service service, RestCatalogServer rest) {
    return switch (service) {
      case S3_BEHIND_JDBC, S3_BEHIND_REST -> minio;
      case JDBC, STATE -> postgres;
      case REST -> rest.port();
      case TRINO -> URI.create(requireNonNull(trino).substring("jdbc:".length())).getPort();
    };
  }

  private JdbcCatalog directCatalog(String database) {
    Map<String, String> properties =
        new HashMap<>(properties(url(postgres, database), database, minio));
    properties.put("io-impl", RoutingFileIO.class.getName());
    // Trino asks a REST catalog for views.
    properties.put("jdbc.schema-version", "V1");
    JdbcCatalog catalog = new JdbcCatalog();
    catalog.initialize("lake", properties);
    return catalog;
  }

  private String config(Service service, String database, int relay, RestCatalogServer rest) {
    String jdbcUrl = url(postgres, database);
    String restUrl = "http://127.0.0.1:" + rest.port();
    return switch (service) {
      case S3_BEHIND_JDBC -> catalog("jdbc", properties(jdbcUrl, database, relay));
      case S3_BEHIND_REST -> catalog("rest", properties(restUrl, database, relay));
      case JDBC -> catalog("jdbc", properties(url(relay, database), database, minio));
      case REST -> catalog("rest", properties("http://127.0.0.1:" + relay, database, minio));
      case STATE ->
          catalog("jdbc", properties(jdbcUrl, database, minio))
              + "state: {url: \"jdbc:postgresql://127.0.0.1:%d/%s\", user: postgres}%n"
                  .formatted(relay, database);
      case TRINO ->
          catalog("rest", properties(restUrl, database, minio))
              + TRINO_ENGINE.formatted(relay, database);
    };
  }

  private static String catalog(String type, Map<String, String> properties) {
    return "catalogs: {lake: {type: %s, properties: {%s}}}%n"
        .formatted(
            type,
            properties.entrySet().stream()
                .map(entry -> entry.getKey() + ": \"" + entry.getValue() + "\"")
                .collect(Collectors.joining(", ")));
  }

  private static Map<String, String> properties(String uri, String database, int s3) {
    return Map.of(
        "uri", uri,
        "warehouse", "s3://lake/" + database,
        "s3.endpoint", "http://127.0.0.1:" + s3,
        "s3.path-style-access", "true",
        "s3.access-key-id", "lakegate",
        "s3.secret-access-key", "lakegate-secret",
        "client.region", "us-east-1");
  }

  private static String url(int port, String database) {
    return "jdbc:postgresql://127.0.0.1:%d/%s?user=postgres".formatted(port, database);
  }
}
