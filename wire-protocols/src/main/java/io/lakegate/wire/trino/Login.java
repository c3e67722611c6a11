package io.lakegate.wire.trino;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.access.Access;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Peer;
import io.lakegate.api.error.GatewayException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.security.MessageDigest;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** Credentials that have been checked. A connection remembers its last, to spare their hashing. */
final class Login {
  static final List<String> USER_HEADERS = List.of("X-Trino-User", "X-Trino-Original-User");

  private static final Pattern CREDENTIALS = Pattern.compile("(?i)(basic|bearer) +(\\S+) *");

  private final byte[] credentials;
  private final Identity identity;

  /** The name that came with a password, perhaps with an endpoint. Empty for a bearer. */
  private final String name;

  private Login(byte[] credentials, Identity identity, String name) {
    this.credentials = credentials;
    this.identity = identity;
    this.name = name;
  }

  static Login of(Request request, Access access, Instant now) {
    Peer peer = peer(request);
    if (!peer.encrypted()
        && (!peer.isConfidential() || (access.tls() != null && access.tls().required()))) {
      throw new Refusal(403, "This port takes logins only over TLS. Connect with https://.");
    }
    String header = request.getHeaders().get(HttpHeader.AUTHORIZATION);
    if (header == null) {
      throw new Refusal(401, "Log in with a user name and password, or with a bearer token.");
    } else if (header.length() > access.limits().loginMessageBytes()) {
      throw new Refusal(
          431, "Credentials may have %d bytes.".formatted(access.limits().loginMessageBytes()));
    }
    if (request.getConnectionMetaData().getAttribute(Login.class.getName()) instanceof Login last
        && MessageDigest.isEqual(last.credentials, header.getBytes(UTF_8))
        && access.authenticator().isCurrent(last.identity)
        && (last.identity.expires() == null || now.isBefore(last.identity.expires()))) {
      return last;
    }
    Login login = check(header, peer, access);
    request.getConnectionMetaData().setAttribute(Login.class.getName(), login);
    return login;
  }

  private static Peer peer(Request request) {
    return new Peer(
        ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress()).getAddress(),
        request.getConnectionMetaData().isSecure());
  }

  private static Login check(String header, Peer peer, Access access) {
    Matcher given = CREDENTIALS.matcher(header);
    if (!given.matches()) {
      throw new Refusal(401, "Authorization must be Basic or Bearer.");
    }
    byte[] credentials = header.getBytes(UTF_8);
    try {
      if (given.group(1).equalsIgnoreCase("bearer")) {
        return new Login(credentials, access.authenticator().checkToken(peer, given.group(2)), "");
      }
      String[] pair = decode(given.group(2)).split(":", 2);
      if (pair.length < 2) {
        throw new Refusal(401, "Basic credentials must be user:password.");
      }
      return new Login(
          credentials, access.authenticator().checkPassword(peer, user(pair[0]), pair[1]), pair[0]);
    } catch (GatewayException e) {
      throw new Refusal(401, Pages.message(e));
    }
  }

  /** Trino's own clients encode a password in Latin-1, and most others in UTF-8. */
  private static String decode(String base64) {
    byte[] bytes;
    try {
      bytes = Base64.getDecoder().decode(base64);
    } catch (IllegalArgumentException e) {
      throw new Refusal(401, "Basic credentials must be in Base64.");
    }
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException latin) {
      return new String(bytes, ISO_8859_1);
    }
  }

  Identity identity() {
    return identity;
  }

  /** A token comes with no name, so the header with the user can name the endpoint too. */
  StatementRequest statement(Request request, String sql) {
    Map<String, List<String>> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (HttpField field : request.getHeaders()) {
      if (field.getHeader() != HttpHeader.AUTHORIZATION && field.getHeader() != HttpHeader.COOKIE) {
        headers.computeIfAbsent(field.getName(), key -> new ArrayList<>()).add(field.getValue());
      }
    }
    String endpoint = endpoint(name);
    for (String key : USER_HEADERS) {
      for (String named : headers.getOrDefault(key, List.of())) {
        endpoint = endpoint == null ? endpoint(named) : endpoint;
      }
      headers.computeIfPresent(key, (same, names) -> names.stream().map(this::meant).toList());
    }
    return new StatementRequest(
        identity, endpoint, sql, headers, peer(request).address().getHostAddress());
  }

  /** Clients repeat the login's name, which for a token may be just {@code token}. */
  private String meant(String named) {
    return user(named).equals(user(name)) ? identity.user() : user(named);
  }

  private static String user(String login) {
    int mark = login.lastIndexOf('#');
    return mark < 0 ? login : login.substring(0, mark);
  }

  private static @Nullable String endpoint(String login) {
    int mark = login.lastIndexOf('#');
    return mark < 0 || login.endsWith("#") ? null : login.substring(mark + 1);
  }
}
