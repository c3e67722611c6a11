package io.lakegate.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Spark in local mode on every core, with its own defaults, over an embedded catalog. */
final class SparkProcess implements AutoCloseable {
  private final Process process;
  private final Writer statements;
  private final BufferedReader answers;
  private final Path log;

  SparkProcess(Path script, Path catalog) throws IOException {
    String key = "spark.sql.catalog.lake";
    log = catalog.resolve("spark.log");
    ProcessBuilder builder =
        new ProcessBuilder(
            script.toString(),
            "sql",
            "spark.master=local[*]",
            "spark.sql.shuffle.partitions=200",
            "spark.sql.codegen.wholeStage=true",
            "spark.sql.defaultCatalog=lake",
            "spark.sql.warehouse.dir=" + catalog.resolve("spark-warehouse"),
            key + "=org.apache.iceberg.spark.SparkCatalog",
            key + ".type=jdbc",
            key + ".uri=jdbc:sqlite:" + catalog.resolve("catalog.db").toUri(),
            key + ".warehouse=file://" + catalog.resolve("warehouse"),
            key + ".jdbc.schema-version=V1",
            key + ".jdbc.busy_timeout=30000",
            key + ".cache-enabled=false");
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

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
