package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.engine.trino.TestTrino;
import io.lakegate.server.TrinoClient;
import io.lakegate.server.demo.TpchLoader;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Statements in Trino's dialect do here what they do on the real Trino. That takes minutes over
 * TPC-H and TPC-DS, so it gets some of their queries, or all with {@code -Dlakegate.trino-step=1}.
 */
@Tag("services")
class RealTrinoTest {
  private static final int STEP = Integer.getInteger("lakegate.trino-step", 25);

  @TempDir static Path folder;
  private static TrinoGateway both;

  private final List<String> differences = new ArrayList<>();

  @BeforeAll
  static void start() {
    both = TrinoGateway.start(folder);
  }

  @AfterAll
  static void stop() {
    both.close();
  }

  private static TrinoClient gateway(String engine, String schema) {
    return TrinoClient.of(both.gateway(), "ana")
        .with("Session", "lakegate.engine=" + engine)
        .with("Schema", schema);
  }

  private static TrinoClient trino(String schema) {
    return TrinoClient.of(
            TestTrino.url().replace("jdbc:trino", "http"), "test", both.trino().catalog())
        .with("Schema", schema);
  }

  private void compare(String sql, TrinoClient client, TrinoAnswer expected) {
    TrinoAnswer.of(client, sql)
        .differenceFrom(expected, false)
        .ifPresent(how -> differences.add(sql + "\n    " + how));
  }

  /** The recorded answers are Trino's, and as an engine it gives the same or none. */
  @Test
  void functionsAgree() {
    List<TrinoFunctionCase> cases = TrinoFunctionCase.all();
    for (int i = 0; i < cases.size(); i += STEP) {
      TrinoFunctionCase each = cases.get(i);
      each.differenceOf(each.run(trino("public"))).ifPresent(differences::add);
      TrinoAnswer routed = each.run(gateway("cluster", "public"));
      each.differenceOf(routed).filter(how -> !routed.refuses()).ifPresent(differences::add);
    }

    assertThat(differences).isEmpty();
  }

  /** Each makes its own tables. In the end, Trino reads the gateway's. */
  @Test
  void aScriptHasTheSameEffects() {
    gateway("local", "ours").run("CREATE SCHEMA ours");
    gateway("local", "ours").run("CREATE SCHEMA theirs");
    for (String sql :
        Resources.text("trino/script.sql")
            .lines()
            .filter(line -> !line.matches("(--.*)?"))
            .toList()) {
      compare(sql, gateway("local", "ours"), TrinoAnswer.of(trino("theirs"), sql));
    }
    for (String sql : List.of("TABLE items", "TABLE copied", "DESCRIBE copied")) {
      compare(sql, trino("ours"), TrinoAnswer.of(trino("theirs"), sql));
    }

    assertThat(differences).isEmpty();
    assertThat(trino("ours").run("SHOW CREATE TABLE items").rows().get(0))
        .contains("sorted_by = ARRAY['id DESC NULLS LAST']", "bucket(id, 4)");
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void tpchAgrees() throws Exception {
    try (TpchLoader loader = new TpchLoader(both.lakehouse(), folder.resolve("data"), 0.01)) {
      loader.loadOtherTables();
      loader.loadLineItems(1, done -> {});
    }
    for (int number = 1; number <= 22; number += STEP) {
      compareOnBothEngines(tpch(number), "tpch");
    }

    assertThat(differences).isEmpty();
  }

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void tpcdsAgrees() throws Exception {
    try (Connection local = both.on("local")) {
      TpcdsData.load(both.lakehouse(), folder.resolve("spill"), local, null);
    }
    List<String> names = TpcdsTest.names();
    for (int i = 0; i < names.size(); i += STEP) {
      compareOnBothEngines(inTrinosSpelling(TpcdsTest.query(names.get(i))), "public");
    }

    assertThat(differences).isEmpty();
  }

  private void compareOnBothEngines(String sql, String schema) {
    TrinoAnswer expected = TrinoAnswer.of(trino(schema), sql);
    // At this scale two queries divide by zero, and must do so everywhere.
    if (!List.of("", "DIVISION_BY_ZERO").contains(expected.error())) {
      differences.add(sql + "\n    on Trino: " + expected);
    }
    compare(sql, gateway("local", schema), expected);
    if (sql.length() % 4 == 0) {
      compare(sql, gateway("cluster", schema), expected);
    }
  }

  private static String inTrinosSpelling(String sql) {
    return sql.replaceAll("(?i)interval '(\\d+) days?'", "interval '$1' day")
        .replaceAll("(?i)(?<!cast\\(|date )('\\d{4}-\\d\\d?-\\d\\d?')", "date $1");
  }

  /** Query 15 defines a view, which TPC-H allows to be written as a common table expression. */
  private static String tpch(int number) throws IOException {
    try (InputStream in = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .replaceFirst("(?s)CREATE OR REPLACE VIEW revenue AS(.*?);", "WITH revenue AS ($1)")
          .replace(";", "");
    }
  }
}
