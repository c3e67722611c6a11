package io.lakegate.loadtest;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;

/** Passes loopback connections on to a loopback port, as well or as badly as it is told to. */
final class Relay implements AutoCloseable {
  private static final int DELAY_MILLIS = 100;
  private static final int CUT_ONE_IN = 6;

  enum Fault {
    NONE,
    /** Every packet is late. */
    SLOW,
    /** Now and then a connection breaks in place of a request, or of its reply. */
    FLAKY,
    /** Every connection breaks. */
    GONE,
    /** Connections stay open, and nothing arrives. */
    SILENT
  }

  private final ServerSocket listener = new ServerSocket(0, 1000, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile Fault fault = Fault.NONE;

  /** Sees one connection's bytes before they pass, and may hold them up. */
  interface Link {
    default void toServer(byte[] data, int length) {}

    default void toClient(int length) {}
  }

  Relay(int target) throws IOException {
    this(target, () -> new Link() {});
  }

  Relay(int target, Supplier<Link> links) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(listener.getInetAddress(), target);
            Link link = links.get();
            inBackground(() -> copy(client, server, link::toServer));
            inBackground(() -> copy(server, client, (data, length) -> link.toClient(length)));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void set(Fault next) {
    fault = next;
  }

  private void copy(Socket from, Socket to, ObjIntConsumer<byte[]> link)
      throws IOException, InterruptedException {
    sockets.add(from);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 18];
      boolean lostSome = false;
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        Fault now = fault;
        if (now == Fault.GONE
            || (now == Fault.FLAKY && ThreadLocalRandom.current().nextInt(CUT_ONE_IN) == 0)) {
          return;
        } else if (now == Fault.SLOW) {
          Thread.sleep(DELAY_MILLIS);
        }
        // As when a firewall has forgotten it, such a connection never works again.
        lostSome |= now == Fault.SILENT;
        if (!lostSome) {
          link.accept(buffer, length);
          to.getOutputStream().write(buffer, 0, length);
        }
      }
    } finally {
      sockets.remove(from);
    }
  }

  private interface Task {
    void run() throws IOException, InterruptedException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException | InterruptedException closed) {
                // Each task ends this way, when one of its sockets is closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
