package io.lakegate.loadtest;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;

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

  private final ServerSocket listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private volatile Fault fault = Fault.NONE;

  Relay(int target) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            Socket server = new Socket(listener.getInetAddress(), target);
            inBackground(() -> copy(client, server));
            inBackground(() -> copy(server, client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void set(Fault next) {
    fault = next;
  }

  private void copy(Socket from, Socket to) throws IOException, InterruptedException {
    sockets.add(from);
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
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
