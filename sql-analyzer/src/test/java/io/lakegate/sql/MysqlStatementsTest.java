package io.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement.ShowListing;
import io.lakegate.sql.Statement.Variable;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The statements of MySQL's dialect whose effect no recorded answer shows. */
class MysqlStatementsTest {
  private final Lake lake =
      new Lake().mysql().setting("sql_mode", "A,B").setting("autocommit", "1");

  private Statement statement(String sql) {
    return lake.analyze(sql).statement();
  }

  private List<Variable> set(String sql) {
    return ((Statement.SetVariables) statement(sql)).variables();
  }

  private static Variable session(String name, String value) {
    return new Variable(false, name, value, false);
  }

  @Test
  void setComputesItsValues() {
    assertThat(
            set(
                "SET autocommit=true, @@Session.sql_mode := CONCAT(@@sql_mode, ',C'), lakegate.engine = Cluster, a = on, b = NULL, c = DEFAULT, GLOBAL d = 2 + 3"))
        .containsExactly(
            session("autocommit", "1"),
            session("sql_mode", "A,B,C"),
            session("lakegate.engine", "Cluster"),
            session("a", "ON"),
            session("b", null),
            new Variable(false, "c", null, true),
            new Variable(true, "d", "5", false));
    assertThat(set("/*!40101 SET sql_mode = (SELECT REPLACE(@@sql_mode, 'A,', '')) */"))
        .containsExactly(session("sql_mode", "B"));
    assertThat(set("SET NAMES 'utf8mb4' COLLATE utf8mb4_bin"))
        .extracting(Variable::value)
        .containsExactly("utf8mb4", "utf8mb4", "utf8mb4", "utf8mb4_bin");
  }

  @Test
  void aUsersVariableKeepsItsType() {
    set("SET @a = 1.50, @B = '5', @c = 7").forEach(each -> lake.setting(each.name(), each.value()));
    Analysis read = lake.analyze("SELECT @a, @b, @c, @@autocommit, DATABASE()");
    assertThat(read.statement()).isInstanceOf(Statement.CatalogQuery.class);
    assertThat(read.facts().columns())
        .containsExactly(
            new Column("@a", DataType.numeric(3, 2)),
            new Column("@b", DataType.TEXT),
            new Column("@c", DataType.BIGINT),
            new Column("@@autocommit", DataType.BIGINT),
            new Column("DATABASE()", DataType.TEXT));
  }

  @Test
  void sessionStatementsAreTakenApart() {
    assertThat(statement("SHOW FULL FIELDS FROM `a b` IN shop LIKE 'x%'"))
        .isEqualTo(new ShowListing("columns", Set.of("full"), "shop", "a b", "x%", null));
    assertThat(statement("DESC shop.orders"))
        .isEqualTo(new ShowListing("columns", Set.of(), "shop", "orders", null, null));
    assertThat(statement("show create table shop.orders"))
        .isEqualTo(new ShowListing("create table", Set.of(), "shop", "orders", null, null));
    assertThat(statement("show global variables where Variable_name in ('a', 'b')"))
        .isEqualTo(
            new ShowListing(
                "variables", Set.of("global"), null, null, null, "Variable_name in ('a', 'b')"));
    assertThat(statement("USE `Shop`")).isEqualTo(new Statement.Use("Shop"));
    assertThat(statement("KILL QUERY 7")).isEqualTo(new Statement.Kill(7, true));
    assertThat(statement("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ ONLY"))
        .isEqualTo(
            new Statement.SetTransaction(
                new Statement.TransactionModes("read committed", true), true));
  }

  @Test
  void aParameterNeedsNoType() {
    assertThat(
            lake.describe(
                    "SELECT ?, ? IS NULL, ? + 1, CONCAT(?, status) FROM orders WHERE id > ? AND placed < ? LIMIT ?, ?")
                .parameterTypes())
        .hasSize(8);
  }

  @Test
  void sqlModeChangesHowTextIsRead() {
    assertThat(
            new Lake()
                .mysql("ANSI_QUOTES", "PIPES_AS_CONCAT", "NO_BACKSLASH_ESCAPES")
                .analyze("SELECT \"ID\", status || 1 AS s, 'a\\' FROM orders")
                .facts()
                .columns())
        .containsExactly(
            new Column("ID", DataType.BIGINT),
            new Column("s", DataType.TEXT),
            new Column("a\\", DataType.TEXT));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      select $$                                                      | syntax error
      select @@nope                                                  | Unknown system variable 'nope'
      select @a := 1                                                 | assigning a variable
      select id from orders where status collate utf8mb4_swedish_ci  | collation utf8mb4_swedish_ci
      select * from orders a full join orders b on true              | syntax error
      select sql_calc_found_rows id from orders                      | SQL_CALC_FOUND_ROWS
      select id from orders for update                               | row locking
      select _as_text(1)                                             | does not exist
      create table t (id int primary key, n int key)                 | multiple primary keys
      create table t (id int, n int as (id + 1))                     | a generated column
      create table t (id int, ID int)                                | more than once
      create table t (s text) default charset = latin1               | character set latin1
      insert into customers values (1)                               | more target columns
      update ignore customers set id = 1                             | UPDATE IGNORE
      explain for connection 1                                          | EXPLAIN FOR is not supported
      """)
  void refusesWhatItCannotDoAsMysqlDoes(String sql, String message) {
    assertThatThrownBy(() -> lake.analyze(sql))
        .isInstanceOf(GatewayException.class)
        .hasMessageContaining(message);
  }
}
