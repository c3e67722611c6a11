package io.lakegate.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      select 山田, from orders                                  | 42601 | 12 | syntax error at or near "from"
      select 1 +                                                | 42601 | 11 | at end of input
      select 1; selec 2                                         | 42601 | 11 | "selec"
      select 1 order by - (-1.5)                                | 42601 | 19 | non-integer constant
      select /* open                                            | 42601 | 8  | unterminated /* comment
      select nope from orders                                   | 42703 | 8  | column "nope" does not exist
      select 1 from orders where due = 'soon'                   | 22007 | 32 | invalid input syntax for type date: "soon"
      with d as (delete from orders returning id) select 1      | 0A000 | 11 | inside WITH
      select (select 1 into backup)                             | 42601 | 18 | INTO
      explain analyze execute p                                 | 0A000 | 0  | EXPLAIN
      create materialized view v as select 1                    | 0A000 | 0  | CREATE MATERIALIZED
      create table t (id int, n int default id)                 | 0A000 | 39 | column reference
      create table t (id int) partitioned by (sqrt(id))         | 42P16 | 0  | partition
      create table t (id int) with (fullfactor = 50)            | 22023 | 0  | fullfactor
      create table nowhere.t (id int)                           | 3F000 | 0  | "nowhere"
      insert into customers (name) values ('more than twenty letters') | 22001 | 38 | character varying(20)
      insert into customers (id) values (now())                 | 42804 | 36 | is of type integer
      insert into orders.files values (1)                       | 42809 | 13 | read-only
      select read_parquet('x')                                  | 42883 | 8  | read_parquet(unknown)
      """)
  void namesTheCauseAndThePlace(String sql, String state, int position, String words) {
    assertThatThrownBy(() -> lake.analyze(sql))
        .isInstanceOfSatisfying(
            GatewayException.class,
            error -> {
              assertThat(error.code().sqlState()).isEqualTo(state);
              assertThat(error.getMessage()).contains(words);
              assertThat(error.position()).isEqualTo(position);
            });
  }

  @Test
  void refusesNestingPastTheLimit() {
    for (String sql :
        List.of(
            "select " + "(".repeat(50_000) + "1" + ")".repeat(50_000),
            "select id" + " + 1".repeat(50_000) + " from orders",
            "select " + "not ".repeat(50_000) + "true")) {
      assertThatThrownBy(() -> lake.analyze(sql))
          .isInstanceOfSatisfying(
              GatewayException.class,
              error -> assertThat(error.code()).isEqualTo(ErrorCode.STATEMENT_TOO_COMPLEX));
    }
  }

  @Test
  void takesLongLists() {
    String values = IntStream.range(0, 100_000).mapToObj(Integer::toString).collect(joining(","));
    assertThat(
            lake.analyze("select 1 from orders where id in (" + values + ")")
                .facts()
                .scans()
                .get(0)
                .filter())
        .isInstanceOfSatisfying(
            ScanFilter.In.class, in -> assertThat(in.values()).hasSize(100_000));
    assertThat(
            lake.render(
                "select 1 from orders where id = "
                    + values.substring(0, 20_000).replace(",", " or id = ")
                    + "0",
                EngineDialect.DUCKDB))
        .isNotEmpty();
    assertThat(lake.render("select 0" + " union all select 1".repeat(2000), EngineDialect.DUCKDB))
        .isNotEmpty();
  }

  @Test
  void rewritesThatRepeatAnOperandDoNotMultiplyIt() {
    String nested = "greatest(sqrt(".repeat(25) + "score" + "), 1)".repeat(25);
    assertThat(lake.render("select " + nested + " from customers", EngineDialect.DUCKDB))
        .hasSizeLessThan(100_000);
  }

  /** Whatever a statement is cut down to, the answer is an analysis or an error for the client. */
  @Test
  void survivesDamagedStatements() {
    List<String> words =
        List.of(
            """
        with t ( a ) as ( select id , sum ( amount ) filter ( where due > '2024-01-01' ) over ( partition by status rows 1 preceding )
        from orders o left join customers c using ( id ) where name ~ 'a' and id in ( 1 , $1 ) group by rollup ( 1 ) having not true )
        select distinct on ( a ) a :: text , case when a is null then array [ 1 ] [ 1 : ] end , * from t , generate_series ( 1 , 2 ) g
        union all values ( interval '1' day , - 1.5 , null ) order by 1 desc limit 2 ;"""
                .split("\\s+"));
    Random random = new Random(7);
    int analyzed = 0;
    for (int round = 0; round < 5000; round++) {
      List<String> damaged =
          new ArrayList<>(
              words.subList(0, random.nextBoolean() ? words.indexOf("union") : words.size()));
      int from = random.nextInt(damaged.size());
      damaged.subList(from, Math.min(damaged.size(), from + random.nextInt(12))).clear();
      if (random.nextBoolean()) {
        damaged.add(random.nextInt(damaged.size()), words.get(random.nextInt(words.size())));
      }
      try {
        lake.describe(
            "select 0 from orders where id in ("
                + String.join(" ", damaged).replace(";", "")
                + ")");
        analyzed++;
      } catch (GatewayException expected) {
        assertThat(expected.code().category()).isEqualTo(ErrorCode.Category.USER);
        analyzed += expected.code() == ErrorCode.SYNTAX_ERROR ? 0 : 1;
      }
    }
    assertThat(analyzed).as("statements that got past the parser").isGreaterThan(200);
  }
}
