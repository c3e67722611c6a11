package io.lakegate.guard;

import java.util.List;
import java.util.Map;

/** All the guards that can apply on one endpoint: its own, and those of groups and users. */
public record GuardStack(
    GuardConfig endpoint, Map<String, GuardConfig> groups, Map<String, GuardConfig> users) {
  public GuardStack {
    groups = Map.copyOf(groups);
    users = Map.copyOf(users);
  }

  /** What holds for one user. No layer can loosen another, and admins are not exempt. */
  public Guards of(String user, List<String> memberOf) {
    GuardConfig all = endpoint.and(users.getOrDefault(user, GuardConfig.NONE));
    for (String group : memberOf) {
      all = all.and(groups.getOrDefault(group, GuardConfig.NONE));
    }
    return new Guards(all);
  }
}
