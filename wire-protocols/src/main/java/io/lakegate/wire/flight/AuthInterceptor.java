package io.lakegate.wire.flight;

import static java.util.Objects.requireNonNull;

import io.grpc.Context;
import io.grpc.Contexts;
import io.grpc.ForwardingServerCall;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.lakegate.api.access.Authenticator;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Peer;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.InstantSource;
import java.util.Base64;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.util.AutoCloseables;

/**
 * Checks the credentials of every call before its body is read, and finds the call's session.
 *
 * <p>A handshake with a password gives a token, which stands for a new login. A client that sends
 * its own credentials with each call has one login for each connection, and a cookie lets it keep
 * that login when it reconnects.
 */
final class AuthInterceptor implements ServerInterceptor {
  static final Context.Key<Login> LOGIN = Context.key("login");
  static final Context.Key<FlightSession> SESSION = Context.key("session");

  private static final Metadata.Key<String> AUTHORIZATION = header("authorization");
  private static final Metadata.Key<String> ENDPOINT = header("endpoint");
  private static final Metadata.Key<String> COOKIE = header("cookie");
  private static final Metadata.Key<String> SET_COOKIE = header("set-cookie");
  private static final String COOKIE_NAME = "arrow_flight_session_id";
  private static final Pattern SESSION_COOKIE = Pattern.compile(COOKIE_NAME + "=\"?([\\w-]+)");
  private static final Pattern CREDENTIALS = Pattern.compile("(?i)(basic|bearer) +(\\S+) *");

  /** How much of a result may wait for a slow reader. */
  private static final int UNSENT_BYTES = 2 << 20;

  private final SocketNegotiator doorway;
  private final Authenticator authenticator;
  private final Logins logins;
  private final InstantSource clock;

  AuthInterceptor(
      SocketNegotiator doorway, Authenticator authenticator, Logins logins, InstantSource clock) {
    this.doorway = doorway;
    this.authenticator = authenticator;
    this.logins = logins;
    this.clock = clock;
  }

  private static Metadata.Key<String> header(String name) {
    return Metadata.Key.of(name, Metadata.ASCII_STRING_MARSHALLER);
  }

  @Override
  public <Q, R> ServerCall.Listener<Q> interceptCall(
      ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
    Metadata reply = new Metadata();
    Context context;
    try {
      Login login = logIn(call, headers, reply);
      // The context ends with the call, however that ends.
      Context.current().addListener(ended -> logins.leave(login), Runnable::run);
      context =
          Context.current().withValues(LOGIN, login, SESSION, login.session(headers.get(ENDPOINT)));
    } catch (RuntimeException e) {
      StatusRuntimeException refusal = Statuses.of(e);
      call.close(refusal.getStatus(), requireNonNull(refusal.getTrailers()));
      return new ServerCall.Listener<>() {};
    }
    call.setOnReadyThreshold(UNSENT_BYTES);
    WithHeaders<Q, R> answered = new WithHeaders<>(call, reply);
    Upload upload = Upload.CURRENT.get();
    upload.chargeTo(SESSION.get(context), answered::refuse);
    return upload.guard(Contexts.interceptCall(context, answered, headers, next));
  }

  private Login logIn(ServerCall<?, ?> call, Metadata headers, Metadata reply) {
    InetSocketAddress client =
        (InetSocketAddress)
            requireNonNull(call.getAttributes().get(Grpc.TRANSPORT_ATTR_REMOTE_ADDR));
    SocketNegotiator.Link link = doorway.link(client);
    if (link == null) {
      throw Status.UNAVAILABLE.withDescription("the connection has closed").asRuntimeException();
    }
    Peer peer =
        new Peer(
            client.getAddress(), call.getAttributes().get(Grpc.TRANSPORT_ATTR_SSL_SESSION) != null);
    if (doorway.requiresTls() && !peer.encrypted()) {
      throw new GatewayException(ErrorCode.TLS_REQUIRED, "this server requires TLS")
          .withHint("Connect with encryption.");
    }
    Matcher given = CREDENTIALS.matcher(Objects.toString(headers.get(AUTHORIZATION), ""));
    if (!given.matches()) {
      throw new GatewayException(ErrorCode.INVALID_AUTHORIZATION, "the call has no credentials")
          .withHint("Log in with a user name and password, or send a bearer token.");
    }
    boolean basic = given.group(1).equalsIgnoreCase("basic");
    String secret = given.group(2);
    if (!basic && Logins.isToken(secret)) {
      return logins.byToken(secret, link, this::isValid);
    }
    Identity identity = basic ? checkBasic(peer, secret) : authenticator.checkToken(peer, secret);
    if (basic && "Handshake".equals(call.getMethodDescriptor().getBareMethodName())) {
      Login login = logins.withNewToken(identity, link, headers.get(ENDPOINT));
      reply.put(AUTHORIZATION, "Bearer " + login.secret());
      return login;
    }
    Matcher cookie = SESSION_COOKIE.matcher(Objects.toString(headers.get(COOKIE), ""));
    if (cookie.find()) {
      return logins.byCookie(cookie.group(1), identity, link);
    }
    Login login = logins.ofConnection(identity, link, headers.get(ENDPOINT));
    reply.put(SET_COOKIE, COOKIE_NAME + "=" + login.secret());
    return login;
  }

  private boolean isValid(Identity identity) {
    return authenticator.isCurrent(identity)
        && (identity.expires() == null || clock.instant().isBefore(identity.expires()));
  }

  private Identity checkBasic(Peer peer, String encoded) {
    String[] parts;
    try {
      parts = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8).split(":", 2);
    } catch (IllegalArgumentException notBase64) {
      parts = new String[0];
    }
    if (parts.length != 2) {
      throw new GatewayException(
          ErrorCode.INVALID_AUTHORIZATION, "Basic credentials must be user:password in Base64");
    }
    return authenticator.checkPassword(peer, parts[0], parts[1]);
  }

  /**
   * Sends the headers even with a reply that has no message, where clients look for a token. Any
   * thread may refuse the call, after which the handler's replies go nowhere.
   */
  private static final class WithHeaders<Q, R>
      extends ForwardingServerCall.SimpleForwardingServerCall<Q, R> {
    private final Metadata extra;
    private boolean sent;
    private boolean closed;

    WithHeaders(ServerCall<Q, R> call, Metadata extra) {
      super(call);
      this.extra = extra;
    }

    @Override
    public synchronized void sendHeaders(Metadata headers) {
      if (!closed) {
        sent = true;
        headers.merge(extra);
        super.sendHeaders(headers);
      }
    }

    @Override
    public synchronized void sendMessage(R message) {
      if (!closed) {
        super.sendMessage(message);
      } else if (message instanceof AutoCloseable buffers) {
        AutoCloseables.closeNoChecked(buffers);
      }
    }

    void refuse(GatewayException reason) {
      StatusRuntimeException refusal = Statuses.of(reason);
      close(refusal.getStatus(), requireNonNull(refusal.getTrailers()));
    }

    @Override
    public synchronized void close(Status status, Metadata trailers) {
      if (closed) {
        return;
      } else if (!sent && status.isOk()) {
        sendHeaders(new Metadata());
      }
      closed = true;
      super.close(status, trailers);
    }
  }
}
