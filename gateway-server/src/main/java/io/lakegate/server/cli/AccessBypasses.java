package io.lakegate.server.cli;

import io.lakegate.api.access.Role;
import io.lakegate.server.AdminPassword;
import io.lakegate.server.config.GatewayConfig;
import io.lakegate.server.login.OidcConfig;
import io.lakegate.server.login.Users;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Who can get around a pass-through cluster's access rules, by another endpoint. */
final class AccessBypasses {
  private AccessBypasses() {}

  /** A sentence for each user or group. Every endpoint reaches every catalog. */
  static List<String> of(GatewayConfig config) {
    Users users = config.security().users();
    List<String> open = endpoints(config, false);
    Map<String, List<String>> people = new LinkedHashMap<>();
    if (users.isEmpty()) {
      people.put("the user " + AdminPassword.USER, users.endpoints());
    }
    users
        .accounts()
        .forEach((name, user) -> people.put("the user " + name, users.endpointsOf(user)));
    OidcConfig oidc = users.oidc();
    if (oidc != null) {
      people.put("whoever logs in with a JWT", oidc.endpoints());
      users
          .groups()
          .forEach(
              (name, grants) ->
                  people.put(
                      "whoever has a JWT with the group " + name,
                      grants.roles().contains(Role.ADMIN)
                          ? users.endpoints()
                          : grants.endpoints()));
    }
    List<String> bypasses = new ArrayList<>();
    for (String held : endpoints(config, true)) {
      people.forEach(
          (who, allowed) -> {
            List<String> others = open.stream().filter(allowed::contains).toList();
            if (allowed.contains(held) && !others.isEmpty()) {
              bypasses.add(
                  "%s: %s can also reach its tables through %s, where only the gateway's guards apply"
                      .formatted(held, who, String.join(", ", others)));
            }
          });
    }
    return bypasses;
  }

  private static List<String> endpoints(GatewayConfig config, boolean passThrough) {
    return config.endpoints().stream()
        .filter(endpoint -> (endpoint.passThrough() != null) == passThrough)
        .map(GatewayConfig.Endpoint::name)
        .toList();
  }
}
