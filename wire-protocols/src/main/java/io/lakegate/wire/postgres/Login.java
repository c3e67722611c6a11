package io.lakegate.wire.postgres;

import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.wire.postgres.type.Utf8;
import io.lakegate.wire.transport.Connection;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A connection's messages up to an open session. Every error here ends the connection. */
final class Login {
  static final int SSL_REQUEST = 80877103;

  private static final int VERSION_3_0 = 3 << 16;
  private static final int CANCEL_REQUEST = 80877102;
  private static final int GSS_REQUEST = 80877104;

  private final Connection connection;
  private final Replies replies;
  private final Authenticator authenticator;
  private final QueryService service;
  private final SessionRegistry sessions;
  private final Set<Integer> declined = new HashSet<>();
  private @Nullable StartupMessage startup;
  private Authenticator.@Nullable Challenge challenge;
  private @Nullable ScramExchange exchange;
  private String user = "";

  Login(
      Connection connection,
      Replies replies,
      Authenticator authenticator,
      QueryService service,
      SessionRegistry sessions) {
    this.connection = connection;
    this.replies = replies;
    this.authenticator = authenticator;
    this.service = service;
    this.sessions = sessions;
  }

  /** Who has logged in. With a token, that need not be the name that the client gave. */
  String user() {
    return user;
  }

  static boolean asksForEncryption(int code) {
    return code == SSL_REQUEST || code == GSS_REQUEST;
  }

  /** Takes the next message. The last one gives a session, which the caller must close. */
  Optional<QuerySession> handle(Frame frame) {
    frame.throwIfRefused();
    if (frame.type() == Frame.STARTUP) {
      start(frame);
    } else if (frame.type() == 'X') {
      connection.close();
    } else if (frame.type() != 'p' || startup == null || challenge == null) {
      throw Frame.violation("expected a password, got message type " + (int) frame.type());
    } else if (challenge.wantsToken()) {
      Identity identity =
          authenticator.checkPassword(connection.peer(), startup.user(), frame.string());
      return Optional.of(open(identity, startup));
    } else if (exchange == null) {
      exchange = beginExchange(challenge, frame);
      replies.saslContinue(exchange.serverFirst());
    } else {
      ScramExchange.Proof proof = exchange.proof(Utf8.decode(frame.rest()));
      Identity identity = authenticator.checkProof(connection.peer(), startup.user(), proof::fits);
      replies.saslFinal(proof.serverFinal());
      return Optional.of(open(identity, startup));
    }
    return Optional.empty();
  }

  private void start(Frame frame) {
    int code = frame.int32();
    if (asksForEncryption(code) && declined.add(code)) {
      replies.declineEncryption();
    } else if (code == CANCEL_REQUEST) {
      sessions.cancel(new SessionRegistry.Key(frame.int32(), frame.int32()));
      connection.close();
    } else if (code >>> 16 == 3) {
      startup = StartupMessage.read(frame);
      if (code != VERSION_3_0 || !startup.protocolOptions().isEmpty()) {
        replies.negotiateProtocolVersion(VERSION_3_0, startup.protocolOptions());
      }
      challenge = authenticator.challenge(connection.peer(), startup.user());
      if (challenge.wantsToken()) {
        replies.askForPassword();
      } else {
        replies.offerSasl(ScramExchange.mechanisms(channelBinding()));
      }
    } else {
      throw new GatewayException(
          ErrorCode.FEATURE_NOT_SUPPORTED,
          "unsupported frontend protocol %d.%d: server supports 3.0"
              .formatted(code >>> 16, code & 0xffff));
    }
  }

  private Optional<byte[]> channelBinding() {
    return connection.tlsSession().flatMap(ChannelBinding::of);
  }

  private ScramExchange beginExchange(Authenticator.Challenge given, Frame frame) {
    String mechanism = frame.string();
    ByteBuffer clientFirst = frame.value();
    frame.end();
    return new ScramExchange(
        given.verifier().scram(),
        channelBinding(),
        mechanism,
        clientFirst == null ? "" : Utf8.decode(clientFirst));
  }

  private QuerySession open(Identity identity, StartupMessage request) {
    user = identity.user();
    replies.authenticationOk();
    try {
      return open(identity, request, request.database());
    } catch (GatewayException e) {
      // A client that was given no database sends the user's name as one.
      if (e.code() == ErrorCode.UNDEFINED_DATABASE && request.user().equals(request.database())) {
        return open(identity, request, null);
      }
      throw e;
    }
  }

  private QuerySession open(Identity identity, StartupMessage request, @Nullable String endpoint) {
    return service.open(
        new SessionRequest(
            identity, endpoint, "postgres", ClientDialect.POSTGRES, request.settings()));
  }
}
