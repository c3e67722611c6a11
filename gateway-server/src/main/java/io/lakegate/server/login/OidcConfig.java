package io.lakegate.server.login;

import java.net.URI;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The identity provider whose JWTs are trusted.
 *
 * @param audiences a token must be meant for one of them
 * @param jwksUrl null to ask the issuer where its keys are
 * @param groupsClaim a claim's name, or a path with dots into nested claims
 * @param endpoints for holders to whom no user entry or group gives any
 */
public record OidcConfig(
    String issuer,
    List<String> audiences,
    @Nullable URI jwksUrl,
    String userClaim,
    String groupsClaim,
    List<String> endpoints) {}
