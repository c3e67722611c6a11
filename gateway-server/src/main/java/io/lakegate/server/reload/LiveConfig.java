package io.lakegate.server.reload;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.agent.MaintenanceAgent;
import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.pipeline.endpoint.Endpoint;
import io.lakegate.pipeline.endpoint.Endpoints;
import io.lakegate.pipeline.endpoint.PassThrough;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.lakegate.routing.Rule;
import io.lakegate.server.AdminPassword;
import io.lakegate.server.config.ConfigException;
import io.lakegate.server.config.EditableSection;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.login.Logins;
import io.lakegate.server.login.Users;
import io.lakegate.server.state.SettingVersion;
import io.lakegate.server.state.StoredSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The settings that change while the gateway runs: users, engines and endpoints from the file, and
 * the newest stored version of the rules and of the policies. A change applies whole or not at all,
 * from each session's next statement on. Thread-safe.
 */
public final class LiveConfig {
  private static final Logger LOG = LoggerFactory.getLogger(LiveConfig.class);

  private final StoredSettings store;
  private final Engines engines;
  private final Logins logins;
  private final DataGuards dataGuards;
  private final MaintenanceAgent agent;
  private final @Nullable AdminPassword adminPassword;
  private final Endpoints endpoints = new Endpoints();
  private final Map<EditableSection, Applied> applied = new ConcurrentHashMap<>();

  /** Sections whose change in the file applies here, and is not yet in the state database. */
  private final Set<EditableSection> unrecorded = ConcurrentHashMap.newKeySet();

  private volatile GatewayConfig config;
  private volatile List<Rule> rules = List.of();

  /** The version is 0 for what has come straight from the file. */
  private record Applied(long version, JsonNode document) {}

  public LiveConfig(
      GatewayConfig config,
      StoredSettings store,
      Engines engines,
      Logins logins,
      DataGuards dataGuards,
      MaintenanceAgent agent,
      @Nullable AdminPassword adminPassword) {
    this.config = config;
    this.store = store;
    this.engines = engines;
    this.logins = logins;
    this.dataGuards = dataGuards;
    this.agent = agent;
    this.adminPassword = adminPassword;
    for (EditableSection section : EditableSection.values()) {
      noteFile(section);
    }
    refresh();
  }

  /** As last read from the file, whose rules and policies may since have been replaced. */
  public GatewayConfig config() {
    return config;
  }

  public List<Rule> rules() {
    return rules;
  }

  public Endpoints endpoints() {
    return endpoints;
  }

  public List<PooledEngine> engines() {
    return engines.all();
  }

  public long version(EditableSection section) {
    return applied(section).version();
  }

  /** Applies the newest stored versions, which another replica may have written. */
  public void refresh() {
    for (EditableSection section : EditableSection.values()) {
      GatewayConfig file = config;
      if (unrecorded.contains(section)) {
        store.addFromFile(section.key(), section.inFile(file));
      }
      // The database is read outside the lock: while it is down, a reload must still get through.
      store
          .newestAfter(section.key(), version(section))
          .ifPresent(newest -> apply(section, newest, file));
    }
  }

  private synchronized void apply(
      EditableSection section, SettingVersion newest, GatewayConfig file) {
    if (newest.version() <= version(section)
        || !section.inFile(file).equals(section.inFile(config))) {
      return;
    }
    if (section == EditableSection.POLICIES) {
      agent.setPolicies(EditableSection.storedPolicies(newest.document()));
    } else {
      rules = storedRules(newest.document(), config);
      publish(() -> {});
    }
    if (!unrecorded.remove(section) || newest.origin() != SettingVersion.Origin.FILE) {
      LOG.info("Version {} of {} applies", newest.version(), section.key());
    }
    applied.put(section, new Applied(newest.version(), newest.document()));
  }

  /**
   * Takes the users, engines and endpoints of a changed file, and its rules and policies if new.
   */
  synchronized void reload(GatewayConfig next) {
    if (!next.lake().names().equals(config.lake().names())) {
      throw new ConfigException("catalogs: adding, removing or renaming one takes a restart");
    }
    Users users = usersOf(next);
    GatewayConfig old = config;
    List<EditableSection> changed =
        Stream.of(EditableSection.values())
            .filter(section -> !section.inFile(next).equals(section.inFile(old)))
            .toList();
    List<Rule> nextRules =
        changed.contains(EditableSection.ROUTING_RULES)
            ? next.routingRules()
            : storedRules(applied(EditableSection.ROUTING_RULES).document(), next);
    engines.start(next.engines());
    config = next;
    rules = nextRules;
    changed.forEach(this::noteFile);
    if (changed.contains(EditableSection.POLICIES)) {
      agent.setPolicies(next.maintenance().policies());
    }
    agent.setMode(next.maintenance().mode());
    publish(
        () -> {
          dataGuards.replace(next.privacy());
          logins.replace(users);
        });
  }

  private Users usersOf(GatewayConfig next) {
    Users users = next.security().users();
    if (!users.isEmpty()) {
      return users;
    } else if (adminPassword == null) {
      throw new ConfigException("users: removing the last one takes a restart");
    }
    return users.with(adminPassword.account());
  }

  private static List<Rule> storedRules(JsonNode document, GatewayConfig config) {
    try {
      return EditableSection.storedRules(document, config);
    } catch (ConfigException e) {
      throw new ConfigException(
          "the newest stored routing rules do not fit the file: "
              + e.getMessage()
              + ". A change to the file's routing-rules replaces them");
    }
  }

  private void noteFile(EditableSection section) {
    applied.put(section, new Applied(0, section.inFile(config)));
    unrecorded.add(section);
  }

  private Applied applied(EditableSection section) {
    return requireNonNull(applied.get(section));
  }

  private void publish(Runnable together) {
    endpoints.replace(config.endpoints().stream().map(this::endpoint).toList(), together);
  }

  private Endpoint endpoint(GatewayConfig.Endpoint configured) {
    return new Endpoint(
        configured.name(),
        configured.catalog(),
        configured.engines().stream().map(engines::named).toList(),
        engines.embedded(),
        configured.policy(),
        rules,
        configured.guards(),
        passThrough(configured.passThrough()));
  }

  private @Nullable PassThrough passThrough(GatewayConfig.@Nullable Cluster cluster) {
    return cluster == null
        ? null
        : new PassThrough(
            engines.named(cluster.settings().name()), cluster.settings(), cluster.offload());
  }
}
