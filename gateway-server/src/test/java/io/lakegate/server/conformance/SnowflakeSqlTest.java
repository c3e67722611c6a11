package io.lakegate.server.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.SnowflakeGateway;
import io.lakegate.server.TestGateway;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * With no account at hand, SQLGlot is the independent reader of the SQL made for Snowflake: it
 * parses that by Snowflake's rules and writes it anew for DuckDB, which the mock runs.
 */
@Tag("services")
class SnowflakeSqlTest {
  @Test
  void noCaseGetsAWrongAnswer(@TempDir Path folder) throws Exception {
    Process sqlglot =
        new ProcessBuilder("../.ci/python", "-c", Resources.text("snowflake_to_duckdb.py"))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (SnowflakeGateway both = new SnowflakeGateway(folder, "");
        Connection connection = both.gateway().connect("ana", "lakegate?preferQueryMode=simple")) {
      both.snowflake().account.translation =
          sql -> translate(sql, sqlglot.outputWriter(UTF_8), sqlglot.inputReader(UTF_8));
      TestGateway.execute(
          connection,
          "SET lakegate.engine = local",
          Resources.text("setup.sql"),
          "SET lakegate.engine = snow");
      List<String> wrong = new ArrayList<>();
      List<String> refused = new ArrayList<>();
      for (Suite.Case each : Suite.cases()) {
        Answer answer = each.runOn(connection);
        if (!answer.refuses() && !outgrewDuckDb(answer, each.expected())) {
          each.differenceOf(answer).ifPresent(wrong::add);
        } else {
          refused.add(each.sql());
        }
      }
      assertThat(wrong).isEmpty();
      Refusals.assertExactly("snowflake", refused);
    } finally {
      sqlglot.destroyForcibly();
    }
  }

  /** The translation computes in narrower types than Snowflake does, and so can overflow. */
  private static boolean outgrewDuckDb(Answer actual, Answer expected) {
    return "22003".equals(actual.error()) && !"22003".equals(expected.error());
  }

  /** A statement goes each way as a line of hex digits. */
  private static synchronized String translate(String sql, Writer to, BufferedReader from) {
    try {
      to.append(HexFormat.of().formatHex(sql.getBytes(UTF_8))).append('\n').flush();
      return new String(HexFormat.of().parseHex(from.readLine()), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
