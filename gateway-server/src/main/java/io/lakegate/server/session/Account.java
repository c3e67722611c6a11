package io.lakegate.server.session;

import io.lakegate.api.session.ScramVerifier;
import java.util.List;

/**
 * Someone who may log in.
 *
 * @param endpoints those that the user may connect to; the first is the default
 */
public record Account(
    String name,
    ScramVerifier verifier,
    boolean admin,
    List<String> endpoints,
    List<String> groups) {}
