package io.lakegate.wire.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Peer;
import java.security.SecureRandom;
import java.util.Optional;

/**
 * One exchange that proves who the client is. Every error here ends the connection.
 *
 * <pre>
 * scramble:  nonce → answer → [0x01 0x03] OK
 * password:  nonce → answer → 0x01 0x04 → the password, under TLS → OK
 *                                       → 0x02 → RSA key → the password, encrypted → OK
 * </pre>
 *
 * The password itself is asked for only where no scramble can be checked: for a user with nothing
 * but a SCRAM verifier, and for a JWT.
 */
final class Login {
  static final String SHA2 = "caching_sha2_password";
  static final String NATIVE = "mysql_native_password";

  private static final String CLEAR = "mysql_clear_password";
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int NONCE_BYTES = 20;
  private static final byte SEND_KEY = 2;
  private static final byte SCRAMBLE_ACCEPTED = 3;
  private static final byte SEND_PASSWORD = 4;

  private final LoginRequest request;
  private final Peer peer;
  private final Authenticator authenticator;
  private final PasswordKey key;
  private final Replies replies;
  private final byte[] nonce;
  private final boolean needsPassword;
  private final String plugin;
  private boolean askedForPassword;
  private boolean sentKey;

  Login(
      LoginRequest request,
      byte[] nonce,
      Peer peer,
      Authenticator authenticator,
      PasswordKey key,
      Replies replies) {
    this.request = request;
    this.nonce = nonce;
    this.peer = peer;
    this.authenticator = authenticator;
    this.key = key;
    this.replies = replies;
    Authenticator.Challenge challenge = authenticator.challenge(peer, request.user());
    needsPassword = challenge.wantsToken() || !challenge.verifier().servesMysql();
    // A token is too long for the RSA key.
    boolean clear = request.plugin().equals(CLEAR) || (challenge.wantsToken() && !peer.encrypted());
    if (clear && peer.isConfidential()) {
      plugin = CLEAR;
    } else {
      plugin = request.plugin().equals(NATIVE) && !needsPassword ? NATIVE : SHA2;
    }
  }

  /** Printable, because some drivers read it as text. */
  static byte[] newNonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    for (int i = 0; i < nonce.length; i++) {
      nonce[i] = (byte) RANDOM.nextInt('%', '~' + 1);
    }
    return nonce;
  }

  LoginRequest request() {
    return request;
  }

  /** Empty while the client has more to send. */
  Optional<Identity> start() {
    // A client that prefers another method than the greeting's sends no answer, and waits.
    if (plugin.equals(request.plugin()) && request.answer().hasRemaining()) {
      return next(new Packet(0, request.answer()).restBytes());
    }
    if (!request.capabilities().has(Capabilities.PLUGIN_AUTH)) {
      return Optional.of(authenticator.checkProof(peer, request.user(), verifier -> false));
    }
    replies.switchPlugin(plugin, nonce);
    return Optional.empty();
  }

  /** Takes the client's next message. Empty while it has more to send. */
  Optional<Identity> next(byte[] answer) {
    if (plugin.equals(CLEAR) || (askedForPassword && peer.encrypted())) {
      return checkPassword(answer);
    } else if (askedForPassword) {
      return decrypt(answer);
    } else if (!needsPassword) {
      return Optional.of(checkScramble(answer));
    } else if (answer.length <= 1) {
      return checkPassword(answer);
    }
    askedForPassword = true;
    replies.authData(SEND_PASSWORD);
    return Optional.empty();
  }

  private Identity checkScramble(byte[] answer) {
    if (plugin.equals(NATIVE)) {
      return authenticator.checkProof(
          peer, request.user(), verifier -> verifier.acceptsNativeScramble(nonce, answer));
    }
    Identity identity =
        authenticator.checkProof(
            peer, request.user(), verifier -> verifier.acceptsSha2Scramble(nonce, answer));
    replies.authData(SCRAMBLE_ACCEPTED);
    return identity;
  }

  private Optional<Identity> decrypt(byte[] answer) {
    if (sentKey || answer.length != 1 || answer[0] != SEND_KEY) {
      return checkPassword(key.decrypt(answer, nonce));
    }
    sentKey = true;
    replies.authData(key.publicPem());
    return Optional.empty();
  }

  private Optional<Identity> checkPassword(byte[] terminated) {
    int length = terminated.length;
    if (length > 0 && terminated[length - 1] == 0) {
      length--;
    }
    return Optional.of(
        authenticator.checkPassword(
            peer, request.user(), new String(terminated, 0, length, UTF_8)));
  }
}
