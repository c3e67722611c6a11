package io.lakegate.server.login;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSetUnavailableException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.ResourceRetriever;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An identity provider's public keys. They are fetched at the first login, kept for five minutes,
 * and fetched again for a token with an unknown key, but never more than twice in half a minute.
 */
final class ProviderKeys implements JWKSource<SecurityContext> {
  private static final Logger LOG = LoggerFactory.getLogger(ProviderKeys.class);
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final int MAX_BYTES = 1 << 20;
  private static final Duration KEPT_IN_AN_OUTAGE = Duration.ofHours(1);

  private final OidcConfig config;
  private final ResourceRetriever http =
      new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES);
  private final JWKSource<SecurityContext> cached;
  private volatile boolean unreachable;

  ProviderKeys(OidcConfig config) {
    this.config = config;
    this.cached =
        JWKSourceBuilder.create(new Fetcher())
            .refreshAheadCache(false)
            .outageTolerant(KEPT_IN_AN_OUTAGE.toMillis())
            .build();
  }

  @Override
  public List<JWK> get(JWKSelector selector, @Nullable SecurityContext context) {
    try {
      return cached.get(selector, context);
    } catch (KeySourceException e) {
      if (e instanceof RateLimitReachedException && !unreachable) {
        return List.of();
      }
      throw new GatewayException(
              ErrorCode.IO_ERROR, "the identity provider's keys cannot be fetched")
          .withHint("Try again shortly. The server's log has the cause.");
    }
  }

  private final class Fetcher implements JWKSetSource<SecurityContext> {
    @Override
    public JWKSet getJWKSet(JWKSetCacheRefreshEvaluator refresh, long now, SecurityContext context)
        throws JWKSetUnavailableException {
      try {
        JWKSet keys = JWKSet.parse(read(config.jwksUrl() == null ? discover() : config.jwksUrl()));
        unreachable = false;
        return keys;
      } catch (IOException | ParseException e) {
        unreachable = true;
        LOG.warn("Cannot fetch the keys of {}: {}", config.issuer(), e.toString());
        throw new JWKSetUnavailableException(e.toString(), e);
      }
    }

    private URI discover() throws IOException, ParseException {
      URI document =
          URI.create(config.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration");
      URI keys = JSONObjectUtils.getURI(JSONObjectUtils.parse(read(document)), "jwks_uri");
      if (keys == null || !List.of("https", document.getScheme()).contains("" + keys.getScheme())) {
        throw new IOException(document + " gives no usable jwks_uri; set oidc.jwks-url");
      }
      return keys;
    }

    private String read(URI url) throws IOException {
      return http.retrieveResource(url.toURL()).getContent();
    }

    @Override
    public void close() {
      // Each request has closed its own connection.
    }
  }
}
