package io.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reaches an engine. That it gives the right answers is tested on the engines themselves. */
class RenderingTest {
  private final Lake lake = new Lake();

  @Test
  void theClientsNamesAndCommentsNeverReachAnEngine() {
    assertThat(
            lake.render(
                "/* secret */ with mine as (select id as \"x\"\"; drop\" from orders) select * from mine yours",
                EngineDialect.DUCKDB))
        .doesNotContain("secret", "mine", "yours", "drop", "orders");
  }

  @Test
  void onlyTheOutermostSumsOfProductsHaveANarrowForm() {
    String sum = "select sum(amount * (1 - amount) * (1 + amount)) as total from orders";
    assertThat(narrow(sum).fill(scan -> "scan"))
        .contains("DECIMAL(18, 4)", "DECIMAL(18, 6)")
        .doesNotContain("DECIMAL(19");
    assertThat(narrow("select 1 union all " + sum)).isNull();
    assertThat(narrow("select sum(amount * amount) over (order by id) from orders")).isNull();
  }

  private EngineSql narrow(String sql) {
    Statement.Query query = (Statement.Query) lake.analyze(sql).statement();
    return query.query().render(EngineDialect.DUCKDB).narrow();
  }

  @Test
  void textStaysText() {
    String sql = "select id from orders where status = $q$a'\\$1 $T$q$ || status";
    assertThat(lake.render(sql, EngineDialect.TRINO)).contains("'a''\\$1 $T'");
    assertThat(lake.render(sql, EngineDialect.SNOWFLAKE)).contains("'a''\\\\$1 $T'");
  }

  @Test
  void aVolatileOperandIsComputedOnce() {
    for (EngineDialect dialect : List.of(EngineDialect.DUCKDB, EngineDialect.TRINO)) {
      assertThat(
              lake.render(
                  "select to_char(now() - random() * interval '9 days', 'YYYY-MM-DD')", dialect))
          .containsOnlyOnce("random()");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      TRINO     | with recursive n(i) as (select 1 union select i from n) select * from n | a recursive query
      TRINO     | select score::text from customers            | a cast from double precision to text
      SNOWFLAKE | select paid - placed from orders             | the type interval
      SNOWFLAKE | select status ~ 'a' from orders              | matches(text, text)
      SNOWFLAKE | update orders set amount = 0                 | only Trino runs UPDATE
      """)
  void anEngineThatCannotGiveTheAnswerSaysWhy(EngineDialect dialect, String sql, String reason) {
    assertThatThrownBy(() -> lake.render(sql, dialect))
        .isInstanceOfSatisfying(
            GatewayException.class,
            error -> assertThat(error.code()).isEqualTo(ErrorCode.FEATURE_NOT_SUPPORTED))
        .hasMessageContaining(reason);
  }

  @Test
  void snowflakeKeepsEveryDecimalOfAProductAndTheStandardFrame() {
    assertThat(
            lake.render(
                "select amount::numeric(16, 8) * amount::numeric(16, 7), last_value(id) over (order by due) from orders",
                EngineDialect.SNOWFLAKE))
        .contains("AS NUMBER(38, 15)) * ", "RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW");
  }

  @Test
  void snowflakeGetsPostgresMeanings() {
    assertThat(
            lake.render(
                "select id / 2, count(*) filter (where due is null) from orders group by 1 order by 1 desc offset 3",
                EngineDialect.SNOWFLAKE))
        .contains("MOD(", "count(CASE WHEN", "DESC NULLS FIRST", "LIMIT NULL OFFSET 3")
        .doesNotContain("FILTER");
  }
}
