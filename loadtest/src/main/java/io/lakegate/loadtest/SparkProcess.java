package io.lakegate.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** Spark in local mode on every core, with its own defaults, over a JDBC catalog. */
final class SparkProcess implements AutoCloseable {
  private final Process process;
  private final Writer statements;
  private final BufferedReader answers;
  private final Path log;

  /** Over an embedded catalog. */
  SparkProcess(Path catalog) throws IOException {
    this(
        catalog,
        Map.of(
            "uri",
            "jdbc:sqlite:" + catalog.resolve("catalog.db").toUri(),
            "warehouse",
            "file://" + catalog.resolve("warehouse"),
            "jdbc.schema-version",
            "V1",
            "jdbc.busy_timeout",
            "30000"));
  }

  SparkProcess(Path folder, Map<String, String> catalog) throws IOException {
    String key = "spark.sql.catalog.lake";
    log = folder.resolve("spark.log");
    ProcessBuilder builder =
        new ProcessBuilder(
            ".ci/spark",
            "sql",
            "spark.master=local[*]",
            "spark.sql.shuffle.partitions=200",
            "spark.sql.codegen.wholeStage=true",
            "spark.sql.defaultCatalog=lake",
            "spark.sql.warehouse.dir=" + folder.resolve("spark-warehouse"),
            key + "=org.apache.iceberg.spark.SparkCatalog",
            key + ".type=jdbc",
            key + ".cache-enabled=false");
    catalog.forEach((name, value) -> builder.command().add(key + "." + name + "=" + value));
    builder.environment().put("SPARK_JAVA_OPTS", "-Xmx8g");
    process = builder.redirectError(log.toFile()).start();
    statements = process.outputWriter(UTF_8);
    answers = process.inputReader(UTF_8);
  }

  void run(String sql) throws IOException {
    statements.append(sql).append('\n').flush();
    for (String line = answers.readLine(); line != null; line = answers.readLine()) {
      if (line.equals("done")) {
        return;
      } else if (line.startsWith("failed ")) {
        throw new IOException(sql + ": Spark " + line);
      }
    }
    throw new IOException("Spark has stopped:\n" + Files.readString(log));
  }

  double cpuSeconds() {
    return CpuTime.seconds(process.toHandle(), child -> false);
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
