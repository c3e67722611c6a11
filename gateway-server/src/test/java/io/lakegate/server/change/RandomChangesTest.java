package io.lakegate.server.change;

import static io.lakegate.server.TestGateway.execute;
import static io.lakegate.server.TestGateway.rows;
import static io.lakegate.server.change.Transcript.answer;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.TableName;
import io.lakegate.server.TestGateway;
import io.lakegate.server.conformance.RealPostgres;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The same changes here and in PostgreSQL. Iceberg's own reader sees what each leaves. */
@Tag("services")
class RandomChangesTest {
  private static final long SEED = Long.getLong("lakegate.seed", 1);
  private static final int STEPS = Integer.getInteger("lakegate.steps", 14);

  private static RealPostgres server;
  private static TestGateway gateway;

  private final Random random = new Random();

  @BeforeAll
  static void start(@TempDir Path folder) throws IOException {
    server = RealPostgres.start();
    gateway = TestGateway.start(folder);
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
    server.close();
  }

  /** With {@code -Dlakegate.record} it records them instead. */
  @Test
  void theRecordedAnswersArePostgreSqls() throws IOException, SQLException {
    try (Connection real = DriverManager.getConnection(server.newSchema())) {
      Transcript transcript = new Transcript("postgres.txt");
      if (System.getProperty("lakegate.record") != null) {
        transcript.record(real);
      }
      transcript.assertGivenBy(real);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "1 | copy-on-write | tag",
        "2 | merge-on-read | bucket(2, id)",
        "3 | copy-on-write | truncate(20, id)",
        "3 | merge-on-read | tag"
      })
  void leaveTheSameRows(int format, String mode, String partitioning)
      throws IOException, SQLException {
    String name = "t" + format + mode.charAt(0);
    String create =
        "CREATE TABLE " + name + " (id int PRIMARY KEY, code int UNIQUE, tag text, n int)";
    random.setSeed(SEED * 31 + name.hashCode());
    try (Connection real = DriverManager.getConnection(server.newSchema());
        Connection ours = gateway.connect()) {
      execute(real, create);
      execute(
          ours,
          create
              + (" PARTITIONED BY (%s) WITH ('format-version' = '%d', 'write.update.mode' = '%s',"
                      + " 'write.delete.mode' = '%3$s', 'write.merge.mode' = '%3$s')")
                  .formatted(partitioning, format, mode));
      for (int step = 0; step < STEPS; step++) {
        for (String sql : next(step)) {
          String statement = sql.replace("@", name);
          assertThat(answer(ours, statement)).as(statement).isEqualTo(answer(real, statement));
        }
        if (random.nextInt(15) == 0) {
          execute(ours, "CALL system.rewrite_data_files('public." + name + "')");
        }
        assertThat(readByIceberg(name))
            .containsExactlyInAnyOrderElementsOf(rows(real, "TABLE " + name));
      }
    }
  }

  private List<String> next(int step) {
    if (step % 8 == 0) {
      return List.of(
          "INSERT INTO @ SELECT i, NULL, chr(97 + i % 3), i FROM generate_series(1, 40) i ON CONFLICT DO NOTHING");
    } else if (random.nextInt(4) > 0) {
      return List.of(change());
    }
    return List.of(
        "BEGIN",
        change(),
        "SAVEPOINT s",
        change(),
        change(),
        pick("ROLLBACK TO s", "SELECT * FROM @"),
        change(),
        pick("COMMIT", "COMMIT", "ROLLBACK"));
  }

  private String change() {
    return switch (random.nextInt(10)) {
      case 0 -> "INSERT INTO @ VALUES " + values(1);
      case 1 -> "INSERT INTO @ VALUES " + values(6) + " ON CONFLICT DO NOTHING RETURNING id";
      case 2 ->
          "INSERT INTO @ AS t VALUES %s ON CONFLICT (id) DO UPDATE SET tag = excluded.tag, n = t.n + 1 WHERE t.n %% 3 > 0 RETURNING *"
              .formatted(values(3).replaceAll(", \\d+, '", ", NULL, '"));
      case 3 -> "UPDATE @ SET n = n + 1 WHERE " + condition() + pick("", " RETURNING *");
      case 4 -> "UPDATE @ SET tag = " + pick("'a'", "NULL", "'d'") + " WHERE " + condition();
      case 5 -> "UPDATE @ SET %s = %d WHERE id = %d".formatted(pick("id", "code"), id(), id());
      case 6 -> "UPDATE @ t SET n = o.n FROM @ o WHERE o.id = t.id + 1 AND t.id < " + id();
      case 7 -> "DELETE FROM @ WHERE " + condition() + pick("", "", " RETURNING id, n");
      case 8 -> "DELETE FROM @ t USING @ o WHERE o.tag = t.tag AND t.n = o.n + " + id();
      default ->
          "MERGE INTO @ t USING (SELECT i FROM generate_series(%d, %d) i) s ON t.id = i"
                  .formatted(id(), id())
              + " WHEN MATCHED AND n % 4 = 0 THEN DELETE WHEN MATCHED AND tag <> 'a' THEN UPDATE SET n = i"
              + " WHEN NOT MATCHED AND i % 2 = 0 THEN INSERT VALUES (i, NULL, 'b', 1)";
    };
  }

  private String values(int rows) {
    return IntStream.range(0, rows)
        .mapToObj(
            row ->
                "(%d, %d, '%s', %s)".formatted(id(), id() % 12, pick("a", "b"), pick("7", "NULL")))
        .collect(joining(", "));
  }

  private String condition() {
    String one =
        pick(
            "id = " + id(),
            "id < " + id() / 2,
            "tag = '" + pick("a", "b", "d") + "'",
            "tag NOT IN ('a', 'c')",
            "NOT (n < " + id() + ")",
            "code IS NOT NULL",
            "n % 5 = 0");
    return random.nextInt(3) > 0 ? one : one + pick(" AND ", " OR ") + condition();
  }

  private int id() {
    return 1 + random.nextInt(60);
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static List<String> readByIceberg(String name) throws IOException {
    Table table =
        gateway.gateway().lakehouse().load(new TableName("lake", "public", name)).orElseThrow();
    List<String> rows = new ArrayList<>();
    try (CloseableIterable<Record> records = IcebergGenerics.read(table).build()) {
      for (Record row : records) {
        rows.add(
            Stream.of("id", "code", "tag", "n")
                .map(column -> String.valueOf(row.getField(column)))
                .collect(joining("|")));
      }
    }
    return rows;
  }
}
