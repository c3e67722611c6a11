package io.lakegate.engine.trino;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Passes loopback connections on to a port, until it is closed: to its clients, the server dies.
 */
final class Relay implements AutoCloseable {
  private final ServerSocket listener;
  private final List<Socket> sockets = new ArrayList<>();
  private final StringBuffer requests = new StringBuffer();

  Relay(int port, int target) throws IOException {
    listener = new ServerSocket(port, 50, InetAddress.getByName("127.0.0.1"));
    inBackground(
        () -> {
          while (true) {
            Socket client = own(listener.accept());
            Socket server = own(new Socket(listener.getInetAddress(), target));
            inBackground(() -> copy(client, server, requests));
            inBackground(() -> copy(server, client, new StringBuffer()));
          }
        });
  }

  /** An accept that is under way can still succeed after the listener has been closed. */
  private synchronized Socket own(Socket socket) throws IOException {
    if (listener.isClosed()) {
      socket.close();
      throw new IOException("the relay is closed");
    }
    sockets.add(socket);
    return socket;
  }

  int port() {
    return listener.getLocalPort();
  }

  /** All that clients have sent. */
  String requests() {
    return requests.toString();
  }

  private static void copy(Socket from, Socket to, StringBuffer record) throws IOException {
    try (from;
        to) {
      byte[] buffer = new byte[8192];
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        record.append(new String(buffer, 0, length, StandardCharsets.ISO_8859_1));
        to.getOutputStream().write(buffer, 0, length);
      }
    }
  }

  private interface Task {
    void run() throws IOException;
  }

  private static void inBackground(Task task) {
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
              } catch (IOException closed) {
                // Each task ends this way, when one of its sockets is closed.
              }
            });
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public synchronized void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
