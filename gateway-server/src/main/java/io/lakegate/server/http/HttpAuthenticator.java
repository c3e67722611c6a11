package io.lakegate.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Cookie;
import io.javalin.http.SameSite;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Peer;
import jakarta.servlet.http.HttpServletRequest;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.jspecify.annotations.Nullable;

/** Decides who a request is from and whether they may make it, and keeps the console's logins. */
final class HttpAuthenticator {
  static final String COOKIE = "lakegate_session";
  static final String CSRF_HEADER = "X-CSRF-Token";

  private static final String SESSION_PATH = "/api/v1/session";
  private static final Duration LIFETIME = Duration.ofHours(12);
  private static final int LOGIN_BYTES = 64 << 10;
  private static final Set<String> SAFE_METHODS = Set.of("GET", "HEAD");
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Authenticator authenticator;
  private final HttpLimits limits;
  private final boolean tlsRequired;
  private final CookieStore cookies;
  private final Clock clock;

  /** A user and password, or else a token. */
  record Login(@Nullable String user, @Nullable String password, @Nullable String token) {}

  record Session(String user, AccessLevel role, @Nullable String csrfToken) {}

  HttpAuthenticator(Access access, CookieStore cookies, Clock clock) {
    this.authenticator = access.authenticator();
    this.limits = new HttpLimits(access.limits());
    this.tlsRequired = access.tls() != null && access.tls().required();
    this.cookies = cookies;
    this.clock = clock;
  }

  List<ApiRoute> routes() {
    return List.of(
        ApiRoute.post(SESSION_PATH, AccessLevel.OPEN, "Log in, and get the console's cookie")
            .accepts(Login.class)
            .bodyLimit(LOGIN_BYTES)
            .returns(Session.class, this::logIn),
        ApiRoute.get(SESSION_PATH, AccessLevel.USER, "The caller's name and role")
            .returns(Session.class, call -> session(call.identity(), cookie(call.context().req()))),
        ApiRoute.delete(SESSION_PATH, AccessLevel.USER, "Log out").returnsNothing(this::logOut));
  }

  /** Notes the caller on the request, or throws. */
  void admit(HttpServletRequest request, AccessLevel needed) {
    if (!SAFE_METHODS.contains(request.getMethod())) {
      requireSameOrigin(request);
    }
    if (needed == AccessLevel.OPEN) {
      return;
    }
    // Before credentials are asked for, and for a cookie too.
    if (tlsRequired && !request.isSecure()) {
      throw Problem.forbidden("This server requires TLS; use https://.");
    }
    String header = request.getHeader("Authorization");
    Identity identity = header == null ? byCookie(request) : byHeader(header, peer(request));
    limits.refuseIfCrowded(request, identity.user());
    require(identity, needed);
    request.setAttribute(ApiCall.IDENTITY, identity);
  }

  private static void require(Identity identity, AccessLevel needed) {
    if (!AccessLevel.of(identity).covers(needed)) {
      throw Problem.forbidden(
          "This needs the role %s, which the user \"%s\" does not have."
              .formatted(needed.label(), identity.user()));
    }
  }

  /** A browser also attaches remembered Basic credentials to what another site makes it send. */
  private static void requireSameOrigin(HttpServletRequest request) {
    String site = request.getHeader("Sec-Fetch-Site");
    String origin = request.getHeader("Origin");
    boolean ours =
        site != null
            ? site.equals("same-origin") || site.equals("none")
            : origin == null || origin.endsWith("://" + request.getHeader("Host"));
    if (!ours) {
      throw Problem.forbidden("A page of another origin may not make this request.");
    }
  }

  private Identity byHeader(String header, Peer peer) {
    String[] parts = header.strip().split(" +", 2);
    return switch (parts.length < 2 ? "" : parts[0].toLowerCase(Locale.ROOT)) {
      case "basic" -> byBasic(parts[1], peer);
      case "bearer" -> authenticator.checkToken(peer, parts[1]);
      default -> throw new Problem(401, "Authorization must be Basic or Bearer.");
    };
  }

  private Identity byBasic(String encoded, Peer peer) {
    String[] pair;
    try {
      pair = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
    } catch (IllegalArgumentException e) {
      throw new Problem(401, "Basic credentials must be in Base64.");
    }
    if (pair.length < 2) {
      throw new Problem(401, "Basic credentials must be user:password.");
    }
    return authenticator.checkPassword(peer, pair[0], pair[1]);
  }

  private static Peer peer(HttpServletRequest request) {
    SocketAddress remote =
        ServletContextRequest.getServletContextRequest(request)
            .getConnectionMetaData()
            .getRemoteSocketAddress();
    return new Peer(((InetSocketAddress) remote).getAddress(), request.isSecure());
  }

  private Identity byCookie(HttpServletRequest request) {
    String cookie =
        cookie(request).orElseThrow(() -> new Problem(401, "Give Basic or Bearer credentials."));
    Identity identity =
        cookies
            .find(key(cookie), clock.instant())
            .filter(authenticator::isCurrent)
            .orElseThrow(() -> new Problem(401, "The login has ended; log in again."));
    String token = String.valueOf(request.getHeader(CSRF_HEADER));
    if (!SAFE_METHODS.contains(request.getMethod())
        && !MessageDigest.isEqual(token.getBytes(UTF_8), csrfToken(cookie).getBytes(UTF_8))) {
      throw Problem.forbidden(
          "Send the csrfToken of GET %s in the header %s.".formatted(SESSION_PATH, CSRF_HEADER));
    }
    return identity;
  }

  private Session logIn(ApiCall call) {
    Identity identity = check(call.body(Login.class), peer(call.context().req()));
    require(identity, AccessLevel.VIEWER);
    byte[] secret = new byte[32];
    RANDOM.nextBytes(secret);
    String cookie = encode(secret);
    Instant now = clock.instant();
    Instant expiry = now.plus(LIFETIME);
    if (identity.expires() != null && identity.expires().isBefore(expiry)) {
      expiry = identity.expires();
    }
    cookies.add(key(cookie), identity, now, expiry);
    setCookie(call, cookie, Duration.between(now, expiry));
    return session(identity, Optional.of(cookie));
  }

  private Identity check(Login login, Peer peer) {
    String token = login.token();
    String user = login.user();
    String password = login.password();
    if (token != null) {
      return authenticator.checkToken(peer, token);
    } else if (user == null || password == null) {
      throw Problem.badRequest("Give a user and a password, or a token.");
    }
    return authenticator.checkPassword(peer, user, password);
  }

  private void logOut(ApiCall call) {
    cookie(call.context().req()).map(HttpAuthenticator::key).ifPresent(cookies::remove);
    setCookie(call, "", Duration.ZERO);
  }

  private static void setCookie(ApiCall call, String value, Duration lifetime) {
    boolean secure =
        call.context().req().isSecure()
            || "https".equals(call.context().header("X-Forwarded-Proto"));
    int seconds = (int) lifetime.toSeconds();
    call.context()
        .cookie(new Cookie(COOKIE, value, "/", seconds, secure, true, null, SameSite.STRICT));
  }

  private static Session session(Identity identity, Optional<String> cookie) {
    return new Session(
        identity.user(),
        AccessLevel.of(identity),
        cookie.map(HttpAuthenticator::csrfToken).orElse(null));
  }

  private static Optional<String> cookie(HttpServletRequest request) {
    return Stream.ofNullable(request.getCookies())
        .flatMap(Stream::of)
        .filter(cookie -> cookie.getName().equals(COOKIE))
        .map(jakarta.servlet.http.Cookie::getValue)
        .findFirst();
  }

  private static String key(String cookie) {
    return hash("key:" + cookie);
  }

  private static String csrfToken(String cookie) {
    return hash("csrf:" + cookie);
  }

  private static String hash(String text) {
    return encode(DigestUtils.sha256(text));
  }

  private static String encode(byte[] bytes) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }
}
