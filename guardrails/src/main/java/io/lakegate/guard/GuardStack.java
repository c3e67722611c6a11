package io.lakegate.guard;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All the guards that can apply on one endpoint: its own, and those of groups and users. */
public record GuardStack(
    GuardConfig endpoint, Map<String, GuardConfig> groups, Map<String, GuardConfig> users) {
  public GuardStack {
    groups = Map.copyOf(groups);
    users = Map.copyOf(users);
  }

  /** What holds for one user. No layer can loosen another, and admins are not exempt. */
  public Guards of(String user, List<String> memberOf) {
    GuardConfig all = with(endpoint, users.get(user));
    for (String group : memberOf) {
      all = with(all, groups.get(group));
    }
    return new Guards(all);
  }

  private static GuardConfig with(GuardConfig all, @Nullable GuardConfig layer) {
    return layer == null ? all : all.and(layer);
  }
}
