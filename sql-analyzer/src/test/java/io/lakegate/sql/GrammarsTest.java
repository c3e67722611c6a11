package io.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.type.Column;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the dialects' grammars share, and where one replaces a common production. */
class GrammarsTest {
  private final Lake postgres = new Lake();
  private final Lake mysql = new Lake().mysql();

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void intersectBindsMoreTightlyThanTheOtherSetOperators(boolean inMysql) {
    Lake lake = inMysql ? mysql : postgres;
    assertThat(
            lake.render(
                "select 1 intersect select 2 union select 3 intersect select 4 intersect all select 5 except select 6",
                EngineDialect.DUCKDB))
        .isEqualTo(
            lake.render(
                "((select 1 intersect select 2) union ((select 3 intersect select 4) intersect all select 5)) except select 6",
                EngineDialect.DUCKDB));
  }

  @Test
  void aLongChainOfUnionsTakesNoStack() {
    String sql = "select 1" + " union all select 1".repeat(30_000);
    assertThat(new SqlAnalyzer().parse(sql)).hasSize(1);
    assertThat(new SqlAnalyzer().parse(sql, ClientDialect.MYSQL, Set.of())).hasSize(1);
  }

  @Test
  void oneDialectsKeywordsAreNamesInTheOther() {
    assertThat(postgres.analyze("select 1 xor, 2 dual, 3 straight_join").facts().columns())
        .extracting(Column::name)
        .containsExactly("xor", "dual", "straight_join");
    assertThat(mysql.analyze("select 1 ilike, 2 Offset, 3 END, 4 engine").facts().columns())
        .extracting(Column::name)
        .containsExactly("ilike", "Offset", "END", "engine");
  }

  @ParameterizedTest
  @ValueSource(strings = {"order", "null", "default", "left"})
  void inMysqlAReservedWordMayQualifyAName(String word) {
    String sql = "select %s.ID from orders `%s`".formatted(word, word);
    assertThat(mysql.analyze(sql).facts().columns()).extracting(Column::name).containsExactly("ID");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      select id order from orders                  | order
      select id group from orders                  | group
      select greatest(1, from) from orders         | from
      select interval 1 fortnight + now()          | fortnight
      select rank() over (rows 1 preceding exclude ties) | exclude
      select 1 limit 1.5                           | 1.5
      set transaction read only read write         | read
      """)
  void aSyntaxErrorInMysqlNamesTheWordToChange(String sql, String word) {
    assertThatThrownBy(() -> mysql.analyze(sql))
        .isInstanceOf(GatewayException.class)
        .hasMessage("syntax error at or near \"" + word + "\"");
  }

  @ParameterizedTest
  @ValueSource(strings = {"not ", "- ", "1 between 1 and ", "interval "})
  void nestingWithNoParenthesesIsLimitedInMysql(String level) {
    assertThatThrownBy(() -> mysql.analyze("select " + level.repeat(1001) + "1"))
        .isInstanceOf(GatewayException.class)
        .hasMessageContaining("nested too deeply");
  }
}
