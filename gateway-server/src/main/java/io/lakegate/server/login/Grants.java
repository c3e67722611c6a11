package io.lakegate.server.login;

import io.lakegate.api.access.Role;
import java.util.List;
import java.util.Set;

/**
 * What the configuration gives to a user or to a group.
 *
 * @param endpoints empty when it lists none
 */
public record Grants(Set<Role> roles, List<String> endpoints) {}
