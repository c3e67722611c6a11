package io.lakegate.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.text.ParseException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Date;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks the JWTs of one identity provider. */
final class JwtVerifier {
  record Holder(String user, TokenGroups groups, Instant expires) {}

  private final OidcConfig config;
  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

  JwtVerifier(OidcConfig config, InstantSource clock) {
    this.config = config;
    // No shared-secret algorithm: with one, the provider's public key would sign tokens.
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(Set.of(JWSAlgorithm.ES256, JWSAlgorithm.ES384, JWSAlgorithm.ES512));
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(algorithms, new ProviderKeys(config)));
    processor.setJWSTypeVerifier(
        (type, context) -> {
          if (type != null && !type.getType().matches("(?i)(application/)?(at\\+)?jwt|bearer")) {
            throw new BadJOSEException("it is neither an access token nor an ID token");
          }
        });
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            new HashSet<>(config.audiences()),
            new JWTClaimsSet.Builder().issuer(config.issuer()).build(),
            new HashSet<>(Set.of("exp")),
            null) {
          @Override
          protected Date currentTime() {
            return Date.from(clock.instant());
          }
        });
  }

  /** Empty for text that is not a signed JWT at all, such as a wrong password. */
  Optional<Holder> verify(String token) {
    SignedJWT jwt;
    try {
      jwt = SignedJWT.parse(token);
    } catch (ParseException | RuntimeException notJwt) {
      return Optional.empty();
    }
    JWTClaimsSet claims;
    try {
      claims = processor.process(jwt, null);
    } catch (BadJOSEException | JOSEException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
    if (!(claim(claims.getClaims(), config.userClaim()) instanceof String user) || user.isBlank()) {
      throw invalid("it has no claim \"" + config.userClaim() + "\" to name its user");
    }
    // Some providers let people type any address into their profile.
    if (config.userClaim().equals("email")
        && String.valueOf(claims.getClaim("email_verified")).equals("false")) {
      throw invalid("its email address is not verified");
    }
    if (claims.getExpirationTime() == null) {
      throw invalid("it never expires");
    }
    return Optional.of(new Holder(user, groups(claims), claims.getExpirationTime().toInstant()));
  }

  private TokenGroups groups(JWTClaimsSet claims) {
    // Guards hang on groups, so a list that Entra ID left out as too long is not an empty one.
    String name = config.groupsClaim();
    boolean elsewhere =
        claims.getClaim("_claim_names") instanceof Map<?, ?> sources && sources.containsKey(name);
    boolean flagged =
        name.equals("groups")
            && String.valueOf(claims.getClaim("hasgroups")).equalsIgnoreCase("true");
    if (elsewhere || flagged) {
      throw invalid("its groups were left out as too many; have the provider send fewer");
    }
    return TokenGroups.of(claim(claims.getClaims(), name));
  }

  /** A name with dots is first taken whole, since Auth0's are URLs, and then as a path. */
  private static @Nullable Object claim(Map<?, ?> claims, String name) {
    int dot = name.indexOf('.');
    return !claims.containsKey(name)
            && dot > 0
            && claims.get(name.substring(0, dot)) instanceof Map<?, ?> nested
        ? claim(nested, name.substring(dot + 1))
        : claims.get(name);
  }

  private static GatewayException invalid(String reason) {
    return new GatewayException(ErrorCode.INVALID_PASSWORD, "the token is not valid: " + reason);
  }
}
