package io.lakegate.lake.duckdb.process;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;

import io.lakegate.lake.duckdb.worker.Callback;
import io.lakegate.lake.duckdb.worker.CpuShares;
import io.lakegate.lake.duckdb.worker.Link;
import io.lakegate.lake.duckdb.worker.WorkerLauncher;
import io.lakegate.lake.duckdb.worker.WorkerMain;
import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.CodeSource;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One child JVM, from its start to its end. Thread-safe. */
final class WorkerProcess {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerProcess.class);

  /** All else, and so every secret and every option for the gateway's own JVM, is left out. */
  private static final Pattern INHERITED =
      Pattern.compile("PATH|HOME|TZ|LANG|LC_\\w+|(DY)?LD_LIBRARY_PATH|SystemRoot");

  /** A JVM opens and indexes each jar that it looks into, so those that a worker needs go first. */
  private static final Pattern NEEDED_FIRST =
      Pattern.compile(
          "duckdb|arrow-|flatbuffers|slf4j-api|jackson-|iceberg-api|parquet-format|zstd|guava"
              + "|lakehouse|query-api|engines|^[^.]*$");

  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /** The status with which the JVM exits when its heap is full. */
  private static final int OUT_OF_HEAP = 3;

  /** The address of a Unix socket has room for about 100 bytes. */
  private static final int MAX_FOLDER_BYTES = 90;

  private final Path folder;
  private final Path socketFolder;
  private final Process process;
  private final DataOutputStream orders;
  private final CompletableFuture<Boolean> listening = new CompletableFuture<>();
  private volatile String lastWords = "";

  /** Returns at once. */
  WorkerProcess() throws IOException {
    folder = Files.createTempDirectory("lakegate");
    socketFolder =
        folder.toString().getBytes(UTF_8).length <= MAX_FOLDER_BYTES
            ? folder
            : Files.createTempDirectory(Path.of("/tmp"), "lakegate");
    ProcessBuilder builder = new ProcessBuilder(command()).redirectErrorStream(true);
    builder.environment().keySet().removeIf(INHERITED.asMatchPredicate().negate());
    // Otherwise each thread keeps the memory that it has freed, up to eight arenas for each core.
    builder.environment().put("MALLOC_ARENA_MAX", "2");
    try {
      process = builder.start();
    } catch (IOException e) {
      deleteFolders();
      throw e;
    }
    orders = new DataOutputStream(process.getOutputStream());
    volunteerToBeKilled();
    Supervisor.daemon("duckdb-output", this::follow);
  }

  private Path socket() {
    return socketFolder.resolve("socket");
  }

  private void deleteFolders() {
    WorkerMain.delete(folder);
    WorkerMain.delete(socketFolder);
  }

  private List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-XX:-PrintWarnings",
            "-XX:+UseSerialGC",
            "-Xms24m",
            "-Xmn8m",
            "-XX:MaxRAMPercentage=50",
            "-XX:+ExitOnOutOfMemoryError",
            "-XX:-UsePerfData",
            "-XX:-CreateCoredumpOnCrash",
            "-XX:ErrorFile=" + folder.resolve("crash.log"),
            "--add-opens=java.base/java.nio=ALL-UNNAMED",
            "--enable-native-access=ALL-UNNAMED",
            "-Dfile.encoding=UTF-8",
            "-Djava.io.tmpdir=" + folder,
            "-D" + WorkerMain.SOCKET + "=" + socket(),
            "-Darrow.allocation.manager.type=Unsafe",
            "-Dslf4j.provider=org.slf4j.helpers.NOP_FallbackServiceProvider",
            "-Dslf4j.internal.verbosity=ERROR"));
    if (Runtime.version().feature() >= 23) {
      command.add("--sun-misc-unsafe-memory-access=allow");
    }
    command.addAll(CpuShares.jvmOptions());
    command.addAll(List.of("-cp", launcherJar(), WorkerLauncher.class.getName()));
    Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .sorted(comparing(entry -> !NEEDED_FIRST.matcher(new File(entry).getName()).find()))
        .forEach(command::add);
    return command;
  }

  private static String launcherJar() {
    CodeSource code = WorkerLauncher.class.getProtectionDomain().getCodeSource();
    return Path.of(URI.create(code.getLocation().toString())).toString();
  }

  /** When a machine or container runs out of memory after all, Linux then takes a worker first. */
  private void volunteerToBeKilled() {
    try {
      Files.writeString(Path.of("/proc/" + process.pid() + "/oom_score_adj"), "1000");
    } catch (IOException e) {
      LOG.debug("The system decides by itself what to end when memory runs out", e);
    }
  }

  private void follow() {
    try (BufferedReader output = process.inputReader(UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        if (line.equals(WorkerMain.READY)) {
          Link callbacks = link();
          Supervisor.daemon("duckdb-callbacks", () -> answer(callbacks));
          listening.complete(true);
        } else if (!line.isBlank()) {
          lastWords = line;
          LOG.warn("DuckDB worker {}: {}", process.pid(), line);
        }
      }
    } catch (IOException e) {
      lastWords = e.toString();
    } finally {
      kill();
      listening.complete(false);
      deleteFolders();
    }
  }

  private static void answer(Link callbacks) {
    try (callbacks) {
      Callback.answer(callbacks);
    } catch (IOException e) {
      LOG.trace("A worker has gone", e);
    }
  }

  void awaitListening() throws IOException {
    if (!listening.completeOnTimeout(false, PATIENCE.toSeconds(), TimeUnit.SECONDS).join()) {
      throw new IOException(lastWords.isEmpty() ? "its process did not start" : lastWords);
    }
  }

  Link link() throws IOException {
    return new Link(SocketChannel.open(UnixDomainSocketAddress.of(socket())));
  }

  synchronized void order(WorkerMain.Order order, String argument) {
    try {
      orders.writeUTF(order.name());
      orders.writeUTF(argument);
      orders.flush();
    } catch (IOException e) {
      kill();
    }
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGKILL. */
  void kill() {
    process.toHandle().destroyForcibly();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Nothing waits for it.
  void afterExit(Runnable action) {
    process.onExit().thenRun(action);
  }

  /** For a process that has just dropped its connections. */
  boolean ranOutOfHeap() {
    return process
        .onExit()
        .thenApply(ended -> ended.exitValue() == OUT_OF_HEAP)
        .completeOnTimeout(false, 200, TimeUnit.MILLISECONDS)
        .join();
  }
}
