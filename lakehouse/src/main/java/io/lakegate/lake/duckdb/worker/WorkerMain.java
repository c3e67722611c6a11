package io.lakegate.lake.duckdb.worker;

import static java.util.Objects.requireNonNull;

import java.io.DataInputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBResultSet;

/**
 * A worker's program. It listens on a Unix socket, takes {@link Order}s on its standard input, and
 * ends when that does, so it never outlives the gateway.
 */
public final class WorkerMain {
  /** Printed once the socket takes connections. The first one carries {@link Callback}s. */
  public static final String READY = "ready";

  /** The system property with the path of the socket. */
  public static final String SOCKET = "lakegate.socket";

  /** DuckDB walks an expression by recursion, on the thread that asks. */
  private static final long STACK_BYTES = 32 << 20;

  private static final long PRIORITY_MILLIS = 40;
  private static final int FAILED = 70;
  private static final Path FOLDER = Path.of(System.getProperty("java.io.tmpdir"));

  private static final Path SOCKET_FILE = Path.of(System.getProperty(SOCKET, ""));

  private final Map<Integer, WorkerConnection> connections = new ConcurrentHashMap<>();

  /** Starts the connections' threads, which take their priority from it. */
  private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor();

  /** Lowering a limit can take as long as spilling does. */
  private final Executor settings = Executors.newSingleThreadExecutor();

  /** What cannot wait for a connection's turn: its name, then its argument. */
  public enum Order {
    /** The id that the connection was greeted with. */
    INTERRUPT,
    /** {@code name = value}. */
    SET
  }

  private WorkerMain() {}

  public static void run() throws IOException, SQLException {
    Thread.setDefaultUncaughtExceptionHandler((thread, e) -> fail(e.toString()));
    WorkerMain worker = new WorkerMain();
    new Thread(worker::obey, "orders").start();
    loadLibraries();
    // Ctrl-C and service managers signal all processes at once, and the gateway still has to drain.
    Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
    worker.listen();
  }

  /** Runs one query, so that the first real one is quick, and deletes the unpacked libraries. */
  private static void loadLibraries() throws IOException, SQLException {
    try (Connection jdbc = new DuckDBDriver().connect("jdbc:duckdb:", new Properties());
        Statement statement = jdbc.createStatement();
        BufferAllocator allocator = new RootAllocator();
        DuckDBResultSet rows = (DuckDBResultSet) statement.executeQuery("SELECT 1, 'a'");
        ArrowReader reader = (ArrowReader) rows.arrowExportStream(allocator, 1);
        ArrowStreamWriter writer =
            new ArrowStreamWriter(
                reader.getVectorSchemaRoot(), null, OutputStream.nullOutputStream())) {
      reader.loadNextBatch();
      writer.writeBatch();
    }
    clear(FOLDER);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // It runs as long as the process.
  private void listen() throws IOException {
    scheduler.scheduleWithFixedDelay(
        () -> CpuShares.apply(connections.values()), 0, PRIORITY_MILLIS, TimeUnit.MILLISECONDS);
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(SOCKET_FILE), Short.MAX_VALUE);
      System.out.println(READY);
      Callback.callThrough(new Link(server.accept()));
      for (int id = 0; server.isOpen(); id++) {
        greet(id, new Link(server.accept()));
      }
    }
  }

  private void greet(int id, Link link) {
    WorkerConnection connection = new WorkerConnection(link);
    connections.put(id, connection);
    try {
      link.writeInt(id);
      link.flush();
      start(id, connection);
    } catch (IOException e) {
      connections.remove(id);
      connection.close();
    }
  }

  private void start(int id, WorkerConnection connection) {
    new Thread(null, () -> serve(id, connection), "connection", STACK_BYTES).start();
  }

  private void serve(int id, WorkerConnection connection) {
    try {
      while (Thread.currentThread().getPriority() == Thread.NORM_PRIORITY) {
        connection.serve();
      }
      scheduler.execute(() -> start(id, connection));
    } catch (IOException e) {
      connection.close();
      connections.remove(id);
    }
  }

  private void obey() {
    DataInputStream orders = new DataInputStream(System.in);
    try {
      while (true) {
        Order order = Order.valueOf(orders.readUTF());
        String argument = orders.readUTF();
        if (order == Order.INTERRUPT) {
          Optional.ofNullable(connections.get(Integer.valueOf(argument)))
              .ifPresent(WorkerConnection::interrupt);
        } else {
          settings.execute(() -> Instance.set(argument));
        }
      }
    } catch (IOException e) {
      delete(FOLDER);
      delete(requireNonNull(SOCKET_FILE.getParent()));
      Runtime.getRuntime().halt(0);
    }
  }

  /** Ends the process. The gateway logs the reason, and starts another. */
  static void fail(String reason) {
    System.out.println(reason);
    Runtime.getRuntime().halt(FAILED);
  }

  /** Deletes a worker's folder, which has files only, as far as that can be done. */
  public static void delete(Path folder) {
    clear(folder);
    folder.toFile().delete();
  }

  private static void clear(Path folder) {
    Stream.ofNullable(folder.toFile().listFiles()).flatMap(Stream::of).forEach(File::delete);
  }
}
