package io.lakegate.wire.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import io.lakegate.api.access.Access;
import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Lease;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.TrinoService;
import io.lakegate.api.session.Weights;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The requests of Trino's clients. */
final class Routes extends Handler.Abstract {
  private static final String STATEMENT = "/v1/statement";
  private static final Pattern PAGE =
      Pattern.compile(STATEMENT + "/executing/\\w+/(\\w+)/(\\d{1,18})");
  private static final Pattern QUERY = Pattern.compile("/v1/query/(\\w+)");

  /** The highest that the limit on a statement can be set. */
  private static final long MOST_DISCARDED = 1 << 30;

  private final Statements statements;
  private final BiFunction<Identity, Long, Lease> room;
  private final Exchanges exchanges;
  private final Access access;
  private final InstantSource clock;
  private final Instant started;

  Routes(
      Statements statements,
      BiFunction<Identity, Long, Lease> room,
      Exchanges exchanges,
      Access access,
      InstantSource clock) {
    this.statements = statements;
    this.room = room;
    this.exchanges = exchanges;
    this.access = access;
    this.clock = clock;
    this.started = clock.instant();
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) throws IOException {
    byte[] body;
    try {
      response.getHeaders().put(HttpHeader.CONTENT_TYPE, "application/json");
      body = answer(request, response);
    } catch (Refusal refusal) {
      body = refuse(response, refusal);
    }
    response.write(true, ByteBuffer.wrap(body), done);
    return true;
  }

  static byte[] refuse(Response response, Refusal refusal) {
    response.setStatus(refusal.status());
    response.getHeaders().put(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
    if (refusal.status() == 401) {
      response.getHeaders().put(HttpHeader.WWW_AUTHENTICATE, "Basic realm=\"Trino\"");
    }
    return (refusal.getMessage() + "\n").getBytes(UTF_8);
  }

  private byte[] answer(Request request, Response response) throws IOException {
    String path = Request.getPathInContext(request).replaceFirst("/$", "");
    String method = request.getMethod();
    if (path.equals("/v1/info") && (method.equals("GET") || method.equals("HEAD"))) {
      return info();
    } else if (request.getHeaders().contains(HttpHeader.ORIGIN)) {
      // A browser attaches remembered credentials to what any site makes it send.
      throw new Refusal(403, "This port takes no requests from web pages.");
    }
    Login login = Login.of(request, access, clock.instant());
    // Until now the connection had only the time for a login.
    request
        .getConnectionMetaData()
        .getConnection()
        .getEndPoint()
        .setIdleTimeout(Exchanges.patience(access.limits()).toMillis());
    String user = login.identity().user();
    Matcher page = PAGE.matcher(path);
    Matcher query = QUERY.matcher(path);
    if (path.equals(STATEMENT) && method.equals("POST")) {
      return page(begin(request, login), 0, request, response);
    } else if (page.matches() && method.equals("GET")) {
      return page(
          exchanges.bySecret(page.group(1), user),
          Long.parseLong(page.group(2)),
          request,
          response);
    } else if (page.matches() && method.equals("HEAD")) {
      exchanges.bySecret(page.group(1), user).heard();
    } else if ((page.matches() || query.matches()) && method.equals("DELETE")) {
      (page.matches()
              ? exchanges.bySecret(page.group(1), user)
              : exchanges.byId(query.group(1), user))
          .cancel();
      response.setStatus(204);
    } else {
      throw new Refusal(
          path.equals(STATEMENT) || page.matches() ? 405 : 404,
          "POST a statement to /v1/statement, and GET each nextUri. Past queries are in system.queries.");
    }
    return new byte[0];
  }

  private byte[] info() {
    double minutes = (double) Duration.between(started, clock.instant()).toSeconds() / 60;
    return String.format(
            Locale.ROOT,
            "{\"nodeVersion\":{\"version\":\"%s\"},\"environment\":\"lakegate\","
                + "\"coordinator\":true,\"starting\":false,\"uptime\":\"%.2fm\"}",
            TrinoService.VERSION,
            minutes)
        .getBytes(UTF_8);
  }

  private Exchange begin(Request request, Login login) throws IOException {
    int limit = access.limits().messageBytes();
    long announced = request.getLength();
    if (announced > MOST_DISCARDED) {
      throw tooLarge(limit);
    } else if (!"identity"
        .equalsIgnoreCase(
            Objects.toString(request.getHeaders().get(HttpHeader.CONTENT_ENCODING), "identity"))) {
      throw new Refusal(415, "Send the statement uncompressed.");
    }
    InputStream in = Content.Source.asInputStream(request);
    Lease lease = Lease.NONE;
    try {
      if (announced > limit) {
        throw tooLarge(limit);
      }
      byte[] bytes = in.readNBytes(Weights.LIGHT);
      if (bytes.length == Weights.LIGHT) {
        lease = room.apply(login.identity(), announced < 0 ? limit : announced);
        bytes = new SequenceInputStream(new ByteArrayInputStream(bytes), in).readNBytes(limit);
      }
      if (bytes.length > limit || in.read() >= 0) {
        throw tooLarge(limit);
      }
      return exchanges.begin(login.statement(request, text(bytes)), lease, statements);
    } catch (Refusal refusal) {
      lease.close();
      discard(in);
      throw refusal;
    } catch (GatewayException noRoom) {
      discard(in);
      throw new Refusal(429, Pages.message(noRoom));
    } catch (IOException | RuntimeException e) {
      lease.close();
      throw e;
    }
  }

  /** A client that is still sending would see a broken connection, and not the refusal. */
  private static void discard(InputStream body) throws IOException {
    byte[] buffer = new byte[8192];
    for (long total = 0, read = 0; read >= 0 && total < MOST_DISCARDED; total += read) {
      read = body.read(buffer);
    }
  }

  private static Refusal tooLarge(int limit) {
    return new Refusal(
        413,
        "A statement may have %d bytes. Split it, or raise limits.message-size.".formatted(limit));
  }

  private static String text(byte[] bytes) {
    try {
      String sql = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      if (sql.isBlank()) {
        throw new Refusal(400, "SQL statement is empty");
      }
      return sql;
    } catch (CharacterCodingException e) {
      throw new Refusal(400, "The statement is not in UTF-8.");
    }
  }

  private byte[] page(Exchange exchange, long number, Request request, Response response) {
    Page page = exchange.fetch(number);
    exchanges.settle(exchange);
    page.headers()
        .forEach((name, values) -> values.forEach(v -> response.getHeaders().add(name, v)));
    String base = new String(JsonStringEncoder.getInstance().quoteAsString(base(request)));
    String id = exchange.id();
    StringBuilder start = new StringBuilder("{");
    if (page.id() == null) {
      start.append("\"id\":\"").append(id).append("\",");
    }
    start.append("\"infoUri\":\"").append(base).append("/v1/query/").append(id).append("\",");
    if (!page.last()) {
      start
          .append("\"nextUri\":\"")
          .append(base)
          .append(STATEMENT)
          .append("/executing/")
          .append(id);
      start.append('/').append(exchange.secret()).append('/').append(number + 1).append("\",");
    }
    byte[] head = start.toString().getBytes(UTF_8);
    byte[] rest = page.json();
    return ByteBuffer.allocate(head.length + rest.length - 1)
        .put(head)
        .put(rest, 1, rest.length - 1)
        .array();
  }

  /** The server as the client named it, perhaps to a proxy. Only that client is told. */
  private static String base(Request request) {
    HttpFields headers = request.getHeaders();
    boolean secure =
        request.isSecure() || "https".equalsIgnoreCase(headers.get(HttpHeader.X_FORWARDED_PROTO));
    return (secure ? "https://" : "http://")
        + Objects.requireNonNullElse(
            headers.get(HttpHeader.X_FORWARDED_HOST), request.getHttpURI().getAuthority());
  }
}
