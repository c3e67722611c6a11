package io.lakegate.server.config;

import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.GuardStack;
import io.lakegate.server.login.Account;
import io.lakegate.server.login.Users;
import io.lakegate.server.privacy.PrivacyConfig;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The {@code guards} of endpoints, groups and users, which all have the same keys. */
final class GuardsReader {
  private final Section root;
  private final DataPolicyReader data;
  private final Map<String, DataPolicy> policies = new LinkedHashMap<>();
  private final Map<String, GuardConfig> groups = new LinkedHashMap<>();
  private final Map<String, GuardConfig> users = new LinkedHashMap<>();

  GuardsReader(Section root, List<String> catalogs) {
    this.root = root;
    this.data = new DataPolicyReader(catalogs);
    Section groupSections = root.section("groups");
    for (String name : groupSections.keys()) {
      groups.put(
          name, guards("groups." + name, groupSections.section(name).section("guards"), false));
    }
    Section userSections = root.section("users");
    for (String name : userSections.keys()) {
      if (userSections.section(name).has("guards")) {
        users.put(
            name, guards("users." + name, userSections.section(name).section("guards"), false));
      }
    }
  }

  /** Call it once all endpoints have been read. */
  PrivacyConfig privacy() {
    return new PrivacyConfig(policies, DataPolicyReader.key(root));
  }

  GuardStack of(String name, Section endpoint) {
    return new GuardStack(
        guards("endpoints." + name, endpoint.section("guards"), true), groups, users);
  }

  private GuardConfig guards(String source, Section section, boolean ofEndpoint) {
    section.only(
        "read-only",
        "tables",
        "row-filters",
        "masks",
        "max-scan",
        "max-cost",
        "max-rows",
        "max-rate",
        "budgets",
        "approval");
    section.filled("read-only", "max-scan", "max-cost", "max-rows", "max-rate");
    DataPolicy policy = data.read(section);
    if (!policy.isEmpty()) {
      policies.put(source, policy);
    }
    return new GuardConfig(
        section.flag("read-only", false),
        policy,
        CostReader.limits(section, ofEndpoint),
        CostReader.approval(section));
  }

  /** Refuses whatever would let a user slip past the guards that were meant for them. */
  void check(Users everyone, List<GatewayConfig.Endpoint> endpoints) {
    for (Account account : everyone.accounts().values()) {
      for (String group : account.groups()) {
        if (!groups.isEmpty() && !groups.containsKey(group)) {
          throw root.section("users")
              .section(account.name())
              .error(
                  "groups",
                  "there is no group \"%s\"; add it to the groups section, or choose from: %s"
                      .formatted(group, String.join(", ", groups.keySet())));
        }
      }
      for (GatewayConfig.Endpoint endpoint : endpoints) {
        if (endpoint.policy().nativeSql()
            && everyone.endpointsOf(account).contains(endpoint.name())
            && !endpoint.guards().of(account.name(), account.groups()).isEmpty()) {
          throw root.section("users")
              .error(
                  account.name(),
                  "this user has guards and may use %s, whose native-sql is never analyzed; list only other endpoints for the user"
                      .formatted(endpoint.name()));
        }
      }
    }
  }
}
