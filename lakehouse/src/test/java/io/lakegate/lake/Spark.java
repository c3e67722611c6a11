package io.lakegate.lake;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * Real Spark in a process of its own, as a foreign writer and an independent reader. Starting takes
 * about ten seconds, so a test class shares one. Tests that use it are tagged "services".
 */
public final class Spark implements AutoCloseable {
  private final Process process;
  private final BufferedWriter statements;
  private final BufferedReader answers;
  private final Path log;

  /**
   * Starts Spark with an embedded catalog as its default one.
   *
   * @param folder as given to {@link CatalogConfig#embedded}, and already opened once
   */
  public Spark(String catalog, Path folder) throws IOException {
    String key = "spark.sql.catalog." + catalog;
    log = folder.resolve("spark.log");
    process =
        new ProcessBuilder(
                Path.of("../.ci/spark").toAbsolutePath().toString(),
                "sql",
                "spark.sql.defaultCatalog=" + catalog,
                "spark.sql.warehouse.dir=" + folder.resolve("spark-warehouse"),
                key + "=org.apache.iceberg.spark.SparkCatalog",
                key + ".type=jdbc",
                key + ".uri=jdbc:sqlite:" + folder.resolve("catalog.db").toUri(),
                key + ".warehouse=file://" + folder.resolve("warehouse"),
                key + ".jdbc.schema-version=V1",
                key + ".jdbc.busy_timeout=30000",
                key + ".cache-enabled=false")
            .redirectError(log.toFile())
            .start();
    statements = process.outputWriter(StandardCharsets.UTF_8);
    answers = process.inputReader(StandardCharsets.UTF_8);
  }

  /** Runs a statement. Each row is its values joined by bars, as from {@link TestLake#query}. */
  public synchronized List<String> sql(String statement) {
    try {
      statements.append(statement.replace('\n', ' ')).append('\n').flush();
      List<String> rows = new ArrayList<>();
      for (String line = answers.readLine(); line != null; line = answers.readLine()) {
        if (line.equals("done")) {
          return rows;
        } else if (line.startsWith("failed ")) {
          throw new IllegalStateException(statement + ": Spark " + line);
        } else if (line.startsWith("row ")) {
          rows.add(line.substring("row ".length()));
        }
      }
      throw new IllegalStateException("Spark has stopped:\n" + Files.readString(log));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
