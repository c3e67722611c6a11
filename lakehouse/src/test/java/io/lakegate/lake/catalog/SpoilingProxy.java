package io.lakegate.lake.catalog;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.Uninterruptibles;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Passes HTTP requests on to a loopback port, one for each connection, or spoils them. */
public final class SpoilingProxy implements AutoCloseable {
  private static final Pattern LENGTH = Pattern.compile("(?im)^content-length: (\\d+)");
  private static final int BYTES_BEFORE_CUT = 1000;

  public enum Fault {
    NONE,
    SLOW_DOWN,
    DENY,
    LOSE_REPLY,
    CUT_REPLY
  }

  private record Planned(Pattern request, Fault fault) {}

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final List<Planned> planned = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final Map<String, CountDownLatch> held = new ConcurrentHashMap<>();
  private final int target;

  public SpoilingProxy(int target) throws IOException {
    this.target = target;
    Waits.start(
        () -> {
          try {
            while (true) {
              Socket client = listener.accept();
              Waits.start(() -> serve(client));
            }
          } catch (IOException closed) {
            // That is how it ends.
          }
        });
  }

  public String url() {
    return "http://127.0.0.1:" + listener.getLocalPort();
  }

  /** The head of each request so far. */
  public List<String> requests() {
    return requests;
  }

  /** Spoils the next requests in whose heads the pattern is found. */
  public synchronized void spoil(String pattern, Fault fault, int times) {
    planned.addAll(Collections.nCopies(times, new Planned(Pattern.compile(pattern), fault)));
  }

  /** Makes requests with this text count the latch down, and wait for it. */
  public void hold(String text, CountDownLatch latch) {
    held.put(text, latch);
  }

  public synchronized int faultsLeft() {
    return planned.size();
  }

  private synchronized Fault faultFor(String head) {
    Optional<Planned> next =
        planned.stream().filter(each -> each.request().matcher(head).find()).findFirst();
    next.ifPresent(planned::remove);
    return next.map(Planned::fault).orElse(Fault.NONE);
  }

  private void serve(Socket client) {
    try (client) {
      InputStream in = new BufferedInputStream(client.getInputStream());
      StringBuilder text = new StringBuilder();
      while (text.indexOf("\r\n\r\n", text.length() - 4) < 0) {
        text.append((char) new DataInputStream(in).readUnsignedByte());
      }
      String head = text.toString();
      Matcher length = LENGTH.matcher(head);
      byte[] body = in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0);
      requests.add(head);
      held.forEach(
          (part, latch) -> {
            if (head.contains(part)) {
              latch.countDown();
              Uninterruptibles.awaitUninterruptibly(latch, 2, TimeUnit.MINUTES);
            }
          });
      client.getOutputStream().write(reply(head, body));
    } catch (IOException gone) {
      // The client has hung up.
    }
  }

  private byte[] reply(String head, byte[] body) throws IOException {
    return switch (faultFor(head)) {
      case NONE -> pass(head, body);
      case SLOW_DOWN -> error(503, "SlowDown");
      case DENY -> error(403, "AccessDenied");
      case LOSE_REPLY -> Arrays.copyOf(pass(head, body), 0);
      case CUT_REPLY -> Arrays.copyOf(pass(head, body), BYTES_BEFORE_CUT);
    };
  }

  private static byte[] error(int status, String code) {
    String body = "<Error><Code>" + code + "</Code></Error>";
    return "HTTP/1.1 %d No\r\nConnection: close\r\nContent-Length: %d\r\n\r\n%s"
        .formatted(status, body.length(), body)
        .getBytes(ISO_8859_1);
  }

  private byte[] pass(String head, byte[] body) throws IOException {
    try (Socket server = new Socket(listener.getInetAddress(), target)) {
      String closing =
          head.replaceAll("(?im)^connection: .*\r\n", "")
              .replace("\r\n\r\n", "\r\nConnection: close\r\n\r\n");
      server.getOutputStream().write(closing.getBytes(ISO_8859_1));
      server.getOutputStream().write(body);
      return server.getInputStream().readAllBytes();
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
