package io.lakegate.server.config;

import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.GuardConfig;
import io.lakegate.guard.GuardStack;
import io.lakegate.guard.privacy.PrivacyConfig;
import io.lakegate.server.login.Account;
import io.lakegate.server.login.Users;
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
      groups.put(name, guards("groups." + name, groupSections.section(name), false));
      if (groupSections.section(name).has("guards")) {
        groupSections.checkKey(name, Names::person);
      }
    }
    Section userSections = root.section("users");
    for (String name : userSections.keys()) {
      Section user = userSections.section(name).notEmpty("guards");
      if (user.has("guards")) {
        users.put(name, guards("users." + name, user, false));
        // One who has a secret can log in by no other name.
        if (!user.has("password") && !user.has("token")) {
          userSections.checkKey(name, Names::person);
        }
      }
    }
  }

  /** Call it once all endpoints have been read. */
  PrivacyConfig privacy() {
    return new PrivacyConfig(policies, DataPolicyReader.key(root));
  }

  GuardStack of(String name, Section endpoint) {
    return new GuardStack(guards("endpoints." + name, endpoint, true), groups, users);
  }

  private GuardConfig guards(String source, Section owner, boolean ofEndpoint) {
    Section section = owner.notEmpty("guards").section("guards");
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
    section.notEmpty("tables", "row-filters", "masks", "budgets", "approval");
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
        if (!groups.containsKey(group)) {
          throw root.section("users")
              .section(account.name())
              .error(
                  "groups",
                  "there is no group \"%1$s\"; add it to the groups section, as \"%1$s: {}\" if it has no guards"
                          .formatted(group)
                      + (groups.isEmpty()
                          ? ""
                          : ", or choose from: " + String.join(", ", groups.keySet())));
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
