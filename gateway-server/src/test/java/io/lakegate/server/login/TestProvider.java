package io.lakegate.server.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An OpenID provider on loopback: its discovery document, its keys, and tokens on demand. */
final class TestProvider implements AutoCloseable {
  final AtomicInteger fetches = new AtomicInteger();

  private final HttpServer server;
  private volatile RSAKey key = newKey();

  TestProvider() throws IOException {
    server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/.well-known/openid-configuration",
        call -> answer(call, "{\"jwks_uri\": \"" + issuer() + "/keys\"}"));
    server.createContext(
        "/keys",
        call -> {
          fetches.incrementAndGet();
          answer(call, new JWKSet(key).toString());
        });
    server.start();
  }

  static RSAKey newKey() {
    try {
      return new RSAKeyGenerator(2048).keyIDFromThumbprint(true).generate();
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
  }

  private static void answer(HttpExchange call, String json) throws IOException {
    try (call) {
      call.sendResponseHeaders(200, 0);
      call.getResponseBody().write(json.getBytes(StandardCharsets.UTF_8));
    }
  }

  String issuer() {
    return "http://127.0.0.1:" + server.getAddress().getPort();
  }

  RSAKey key() {
    return key;
  }

  void rotateTo(RSAKey next) {
    key = next;
  }

  /** Those of a valid token for the audience {@code lakegate}. */
  JWTClaimsSet.Builder claims(String user, String... groups) {
    return new JWTClaimsSet.Builder()
        .issuer(issuer())
        .audience("lakegate")
        .subject(user)
        .claim("groups", List.of(groups))
        .expirationTime(Date.from(Instant.now().plusSeconds(3600)));
  }

  String sign(JWTClaimsSet.Builder claims) {
    return sign(claims, key, key.getKeyID());
  }

  static String sign(JWTClaimsSet.Builder claims, RSAKey signer, String keyId) {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(keyId).build(), claims.build());
    try {
      jwt.sign(new RSASSASigner(signer));
    } catch (JOSEException e) {
      throw new IllegalStateException(e);
    }
    return jwt.serialize();
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
