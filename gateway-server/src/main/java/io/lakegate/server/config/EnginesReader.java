package io.lakegate.server.config;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.query.Amounts;
import io.lakegate.engine.jdbc.JdbcConfig;
import io.lakegate.engine.remote.RemoteConfig;
import io.lakegate.engine.remote.RemoteSettings;
import io.lakegate.engine.snowflake.SnowflakeConfig;
import io.lakegate.engine.trino.TrinoConfig;
import io.lakegate.lake.duckdb.process.Machine;
import io.lakegate.routing.Limits;
import io.lakegate.routing.Price;
import io.lakegate.server.config.EngineConfig.DuckDb;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The {@code engines} section. */
final class EnginesReader {
  private static final int MAX_THREADS = 1024;
  private static final int MAX_CONCURRENT = 1024;
  private static final int MAX_QUEUED = 100_000;
  private static final int DEFAULT_CORES = 32;
  private static final int MAX_CORES = 1_000_000;
  private static final long MIN_MEMORY = 64L << 20;
  private static final String HIDDEN = "(hidden)";

  private enum Type {
    DUCKDB,
    TRINO,
    SNOWFLAKE,
    JDBC
  }

  private EnginesReader() {}

  /** How many engines share the machine's memory. There is always one. */
  static int duckDbs(Section engines) {
    return (int)
        Math.max(
            1,
            engines.keys().stream()
                .filter(name -> engines.section(name).choice("type", Type.DUCKDB) == Type.DUCKDB)
                .count());
  }

  static EngineConfig read(String name, Section section, List<String> catalogs, int duckDbs) {
    Type type = section.choice("type", Type.DUCKDB);
    section.only(
        keys(type),
        type == Type.DUCKDB
            ? "for an engine other than DuckDB, give its type"
            : "the driver's own settings, such as user, go under properties");
    Limits limits =
        new Limits(
            section.integer("max-concurrent", Limits.DEFAULT.maxConcurrent(), 1, MAX_CONCURRENT),
            section.integer("max-queued", Limits.DEFAULT.maxQueued(), 0, MAX_QUEUED),
            section.time("queue-timeout", Limits.DEFAULT.queueTimeout()));
    if (limits.queueTimeout().isZero()) {
      throw section.error(
          "queue-timeout", "must be more than 0; for no queue, set max-queued to 0");
    }
    EngineConfig.Backend backend =
        type == Type.DUCKDB
            ? duckDb(section, DuckDb.defaults(duckDbs))
            : new EngineConfig.Remote(
                remote(type, name, section, catalogs, limits.maxConcurrent()),
                section.integer("cores", DEFAULT_CORES, 1, MAX_CORES));
    return new EngineConfig(name, backend, price(section.section("price"), type), limits);
  }

  private static List<String> keys(Type type) {
    List<String> own =
        switch (type) {
          case DUCKDB -> List.of("memory", "threads", "max-spill");
          case TRINO, SNOWFLAKE -> List.of("url", "properties", "catalogs", "cores");
          case JDBC -> List.of("url", "properties", "catalogs", "cores", "driver", "dialect");
        };
    return Stream.concat(
            Stream.of("type", "price", "max-concurrent", "max-queued", "queue-timeout"),
            own.stream())
        .toList();
  }

  private static DuckDb duckDb(Section section, DuckDb defaults) {
    long memory = section.size("memory", defaults.memory());
    if (memory < MIN_MEMORY) {
      throw section.error("memory", "must be at least " + Amounts.size(MIN_MEMORY));
    }
    long maxSpill = section.size("max-spill", defaults.maxSpill());
    if (maxSpill == 0) {
      throw section.error("max-spill", "must be more than 0 B");
    }
    return new DuckDb(
        memory, section.integer("threads", Machine.THIS.threads(memory), 1, MAX_THREADS), maxSpill);
  }

  private static RemoteConfig remote(
      Type type, String name, Section section, List<String> catalogs, int connections) {
    String url =
        section
            .optional("url", String::strip, EnginesReader::withoutSecrets)
            .orElseThrow(() -> section.error("url", "give the engine's JDBC URL"));
    Map<String, String> properties =
        section
            .section("properties")
            .texts((key, text) -> RemoteSettings.isSecret(key) ? HIDDEN : text);
    Map<String, String> mapped = catalogs(section.section("catalogs"), catalogs);
    return section.validated(
        () -> {
          RemoteSettings settings = new RemoteSettings(name, url, properties, mapped, connections);
          if (type == Type.JDBC) {
            return jdbc(settings, section);
          }
          return type == Type.TRINO ? new TrinoConfig(settings) : new SnowflakeConfig(settings);
        });
  }

  private static RemoteConfig jdbc(RemoteSettings settings, Section section) {
    for (String key : List.of("driver", "dialect")) {
      if (!section.has(key)) {
        throw section.error(
            key,
            "an engine of type jdbc needs a driver (a jar file) and a dialect (trino or snowflake)");
      }
    }
    JdbcConfig config =
        new JdbcConfig(
            settings, section.path("driver", "."), section.choice("dialect", EngineDialect.TRINO));
    // Finds a jar with no driver for the URL now, not when the server starts.
    config.connector(Clock.systemUTC());
    return config;
  }

  /** Drivers differ in how a URL carries secrets, so this hides a login and every parameter. */
  private static String withoutSecrets(String url) {
    return url.replaceFirst("(?s)^([^?;]*[?;]).+", "$1" + HIDDEN)
        .replaceFirst("[^:/]*[:/][^:/]*@", HIDDEN + "@");
  }

  /** With none listed, the engine knows every catalog by our name for it. */
  private static Map<String, String> catalogs(Section section, List<String> ours) {
    section.only(ours, "write our name for the catalog, a colon, and the engine's name for it");
    Map<String, String> mapped = new LinkedHashMap<>();
    for (String catalog : section.keys().isEmpty() ? ours : section.keys()) {
      mapped.put(catalog, section.text(catalog, catalog));
    }
    return mapped;
  }

  private static Price price(Section section, Type type) {
    section.only("per-hour", "per-tb", "minimum-billed", "auto-suspend");
    double perHour = amount(section, "per-hour");
    double perTerabyte = amount(section, "per-tb");
    // A Snowflake warehouse bills at least a minute, and unless told otherwise idles for ten.
    boolean warehouse = type == Type.SNOWFLAKE && perHour > 0;
    boolean inBytes =
        section
            .optional(
                "minimum-billed", text -> text.strip().matches("(?i).*(b|bytes?)"), flag -> flag)
            .orElse(false);
    long minimumBytes = inBytes ? section.size("minimum-billed", 0) : 0;
    Duration minimumTime =
        inBytes
            ? Duration.ZERO
            : section.time("minimum-billed", Duration.ofMinutes(warehouse ? 1 : 0));
    Duration autoSuspend = section.time("auto-suspend", Duration.ofMinutes(warehouse ? 10 : 0));
    return section.validated(
        () -> new Price(perHour, perTerabyte, minimumBytes, minimumTime, autoSuspend));
  }

  private static double amount(Section section, String key) {
    return section.value(
        key,
        0.0,
        text -> {
          if (!text.matches("\\d{1,12}(\\.\\d+)?")) {
            throw new IllegalArgumentException("\"" + text + "\" is not a number such as 12.5");
          }
          return Double.valueOf(text);
        },
        amount -> amount);
  }
}
