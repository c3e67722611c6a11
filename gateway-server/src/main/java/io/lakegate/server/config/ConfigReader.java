package io.lakegate.server.config;

import io.lakegate.agent.config.MaintenanceConfig;
import io.lakegate.routing.Rule;
import io.lakegate.server.config.GatewayConfig.Endpoint;
import io.lakegate.server.config.GatewayConfig.Listen;
import io.lakegate.server.login.Users;
import io.lakegate.server.state.StateConfig;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;

/** The keys of the file, section by section. */
final class ConfigReader {
  /** Names become folders and parts of SQL names and URLs. */
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]{0,62}");

  private static final int MAX_PORT = 65_535;

  private ConfigReader() {}

  static GatewayConfig read(Section root) {
    root.only(
        "version",
        "data-dir",
        "listen",
        "drain-timeout",
        "state",
        "webhooks",
        "logging",
        "catalogs",
        "file-cache",
        "result-cache",
        "engines",
        "users",
        "groups",
        "oidc",
        "tls",
        "limits",
        "endpoints",
        "mask-key",
        "routing-rules",
        "telemetry",
        "maintenance");
    root.value("version", 1, ConfigReader::version, version -> version);
    Path dataDir = root.path("data-dir", "data");
    Section listenSection = root.section("listen");
    Listen listen = listen(listenSection);
    Section stateSection = root.section("state");
    StateConfig state = StateReader.read(stateSection);
    LakeConfig lake =
        new LakeConfig(
            named(root, "catalogs", "lake", LakeReader::catalog),
            LakeReader.fileCache(root.section("file-cache")));
    List<String> catalogs = lake.names();
    int duckDbs = EnginesReader.duckDbs(root.section("engines"));
    List<EngineConfig> engines =
        named(
            root,
            "engines",
            "local",
            (name, section) -> EnginesReader.read(name, section, catalogs, duckDbs));
    List<String> engineNames = engines.stream().map(EngineConfig::name).toList();
    GuardsReader guards = new GuardsReader(root, catalogs);
    List<Endpoint> endpoints =
        named(
            root,
            "endpoints",
            "lakegate",
            (name, section) -> endpoint(name, section, catalogs, engines, guards));
    List<String> endpointNames = endpoints.stream().map(Endpoint::name).toList();
    SecurityConfig security = SecurityReader.read(root, endpointNames);
    Users users = security.users();
    if (users.isEmpty()) {
      requireLoopback(listenSection, listen.host());
    }
    List<Rule> rules =
        new RoutingReader(catalogs, engineNames, endpointNames, users, /* strict= */ true)
            .rules(root.sections("routing-rules"));
    endpoints.forEach(endpoint -> RoutingReader.checkUnanalyzed(root, endpoint, engines, rules));
    guards.check(users, endpoints);
    MaintenanceConfig maintenance = MaintenanceReader.read(root.section("maintenance"), catalogs);
    checkScopes(root.section("maintenance"), catalogs);
    return new GatewayConfig(
        dataDir,
        listen,
        root.time("drain-timeout", Duration.ofSeconds(20)),
        state,
        WebhooksReader.read(root),
        lake,
        ResultCacheReader.read(root.section("result-cache")),
        engines,
        endpoints,
        security,
        guards.privacy(),
        rules,
        AdminConfig.read(root, stateSection),
        TelemetryReader.read(root.section("telemetry"), catalogs, engines),
        maintenance);
  }

  static void checkScopes(Section maintenance, List<String> catalogs) {
    Section policies = maintenance.section("policies");
    policies.keys().forEach(scope -> policies.checkKey(scope, text -> Names.scope(text, catalogs)));
  }

  private static int version(String text) {
    if (!text.strip().equals("1")) {
      throw new IllegalArgumentException("this Lakegate reads version 1, not " + text);
    }
    return 1;
  }

  /** Reads a section of things with names. An empty one has a single thing, with defaults. */
  private static <T> List<T> named(
      Section root, String key, String defaultName, BiFunction<String, Section, T> reader) {
    Section parent = root.section(key);
    List<T> things = new ArrayList<>();
    for (String name : parent.keys().isEmpty() ? List.of(defaultName) : parent.keys()) {
      if (!NAME.matcher(name).matches()) {
        throw parent.error(name, "a name may have up to 63 letters, digits, _ and -");
      }
      things.add(reader.apply(name, parent.section(name)));
    }
    return List.copyOf(things);
  }

  private static Listen listen(Section section) {
    section.only("host", "postgres", "mysql", "flight", "trino", "admin");
    Listen usual = Listen.DEFAULT;
    Map<Integer, String> taken = new HashMap<>();
    int postgres = port(section, "postgres", usual.postgres(), taken);
    // Moving that port is how a second gateway fits on a machine, so the others must give way too.
    boolean moved = postgres != usual.postgres();
    int mysql = port(section, "mysql", moved ? 0 : usual.mysql(), taken);
    int flight = port(section, "flight", moved ? 0 : usual.flight(), taken);
    int admin = port(section, "admin", usual.admin(), taken);
    int trino =
        port(
            section, "trino", moved || taken.containsKey(usual.trino()) ? 0 : usual.trino(), taken);
    return new Listen(section.text("host", usual.host()), postgres, mysql, flight, trino, admin);
  }

  private static int port(Section section, String key, int usual, Map<Integer, String> taken) {
    int port = section.integer(key, usual, 0, MAX_PORT);
    String other = port == 0 ? null : taken.put(port, key);
    if (other != null) {
      throw section.error(key, "port " + port + " is also that of listen." + other);
    }
    return port;
  }

  private static void requireLoopback(Section listen, String host) {
    try {
      if (!InetAddress.getByName(host).isLoopbackAddress()) {
        throw listen.error(
            "host", "to listen on " + host + ", beyond loopback, first add a users section");
      }
    } catch (UnknownHostException e) {
      throw listen.error("host", "\"" + host + "\" is not an address or a known host name");
    }
  }

  private static Endpoint endpoint(
      String name,
      Section section,
      List<String> catalogs,
      List<EngineConfig> engines,
      GuardsReader guards) {
    section.only(
        "catalog",
        "engines",
        "optimize",
        "latency-target",
        "priority",
        "statements",
        "statement-timeout",
        "native-sql",
        "pass-through",
        "offload",
        "guards");
    return new Endpoint(
        name,
        section.reference("catalog", "catalog", catalogs),
        section.references("engines", "engine", engines.stream().map(EngineConfig::name).toList()),
        RoutingReader.policy(section),
        guards.of(name, section),
        PassThroughReader.read(section, engines));
  }
}
