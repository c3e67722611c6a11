package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestGateway;
import io.lakegate.server.mysql.MysqlDriver;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The gateway gives MySQL's names, types, values and SQLSTATEs.
 *
 * <p>To record the answers anew, give {@code -Dlakegate.mysql} the JDBC URL of a scratch MySQL
 * server that has {@code --collation-server=utf8mb4_0900_bin}, the zone {@code America/New_York}
 * and no database {@code shop} or {@code rim}, and then run the test again. Trino takes every
 * twelfth case, or by {@code -Dlakegate.stride} more or fewer.
 */
class MysqlConformanceTest {
  private static final int STRIDE = Integer.getInteger("lakegate.stride", 12);

  @BeforeAll
  static void record() throws Exception {
    String url = System.getProperty("lakegate.mysql");
    if (url != null) {
      try (Connection mysql =
          DriverManager.getConnection(
              url
                  + (url.contains("?") ? "&" : "?")
                  + String.join("&", MysqlSuite.DRIVER_OPTIONS))) {
        MysqlSuite.setUp(mysql);
        MysqlSuite.record(mysql, "cases");
        MysqlSuite.record(mysql, "edges");
        MysqlSuite.record(mysql, "found");
        MysqlSuite.record(mysql, "changes");
        TestGateway.execute(mysql, "drop database rim");
        TestGateway.execute(mysql, "drop database shop");
      }
    }
  }

  private static Connection connect(TestGateway gateway) throws Exception {
    Connection connection = MysqlDriver.CONNECTOR_J.connect(gateway, "", MysqlSuite.DRIVER_OPTIONS);
    MysqlSuite.setUp(connection);
    return connection;
  }

  private static List<MysqlSuite.Case> cases(String... names) throws Exception {
    List<MysqlSuite.Case> cases = new ArrayList<>();
    for (String name : names) {
      cases.addAll(MysqlSuite.cases(name));
    }
    return cases;
  }

  private static List<String> differences(Connection connection, String... names) throws Exception {
    return cases(names).stream()
        .flatMap(each -> each.differenceOf(MysqlSuite.run(connection, each.sql())).stream())
        .toList();
  }

  @Test
  void duckDbGivesEveryAnswer(@TempDir Path folder) throws Exception {
    try (TestGateway gateway = TestGateway.start(folder);
        Connection connection = connect(gateway)) {
      assertThat(String.join("\n", differences(connection, "cases", "edges", "found"))).isEmpty();
    }
  }

  @Test
  @Tag("services")
  void trinoGivesNoWrongAnswerAndChangesRowsAsMysqlDoes(@TempDir Path folder) throws Exception {
    try (TrinoGateway gateway = TrinoGateway.start(folder);
        Connection connection = connect(gateway.gateway())) {
      List<String> wrong = new ArrayList<>(differences(connection, "changes"));
      List<String> refused = new ArrayList<>();
      TestGateway.execute(connection, "set lakegate.engine = cluster");
      List<MysqlSuite.Case> cases = cases("cases", "edges");
      for (int i = 0; i < cases.size(); i += STRIDE) {
        String sql = cases.get(i).sql();
        Answer answer = MysqlSuite.run(connection, sql);
        cases
            .get(i)
            .differenceOf(answer)
            .ifPresent(answer.refuses() ? how -> refused.add(sql) : wrong::add);
      }
      assertThat(String.join("\n", wrong)).isEmpty();
      Refusals.assertAmong("mysql-trino", refused, "lakegate.stride");
    }
  }
}
