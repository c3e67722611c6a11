package io.lakegate.sql.verbatim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.EngineDialect;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NativeEffectsTest {
  private final NativeEffects trino = new NativeEffects(EngineDialect.TRINO);
  private final NativeEffects snowflake = new NativeEffects(EngineDialect.SNOWFLAKE);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'insert into', \"into\", merge(h), insert(a, 1, 2, b), count(*) call, t.update FROM t",
        "/* INSERT */ -- DELETE\r\n((select 1)) UNION VALUES 2",
        "WITH RECURSIVE a (n) AS (SELECT 1), b AS (SELECT (2)) SELECT * FROM a, b",
        "WITH session AS (SELECT 1) (TABLE session)",
        "EXPLAIN INSERT INTO t VALUES (1)",
        "EXPLAIN (TYPE DISTRIBUTED, FORMAT JSON) DELETE FROM t",
        "EXPLAIN USING JSON UPDATE t SET a = 1",
        "EXPLAIN ANALYZE VERBOSE (SELECT 1)",
        "EXECUTE IMMEDIATE 'SELECT ''a'', ?' USING 1",
        "PREPARE p FROM INSERT INTO t VALUES (1)",
        "SHOW CREATE TABLE t",
        "DESC t",
        "USE a.b; SET SESSION c = 'd';"
      })
  void reads(String sql) {
    assertThat(trino.of(sql).mayWrite()).isFalse();
    assertThat(snowflake.of(sql).mayWrite()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "insert into t values (1)",
        "CALL system.flush()",
        "ALTER TABLE t EXECUTE optimize",
        "ANALYZE t",
        "REFRESH MATERIALIZED VIEW v",
        "EXPLAIN ANALYZE INSERT INTO t VALUES (1)",
        "explain/**/analyze--\nverbose delete from t",
        "EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1",
        "EXPLAIN ANALYZE EXPLAIN ANALYZE UPDATE t SET a = 1",
        "EXPLAIN (ANALYZE, VERBOSE) DELETE FROM t",
        "EXPLAIN ANALYZE EXECUTE p",
        "EXECUTE p",
        "EXECUTE TASK nightly",
        "EXECUTE IMMEDIATE 'DELETE FROM t'",
        "EXECUTE IMMEDIATE 'EXPLAIN ANALYZE DELETE FROM t WHERE a = ''b'' '",
        "EXECUTE IMMEDIATE 'SELECT 1' || '; DROP TABLE t'",
        "EXECUTE IMMEDIATE $$ BEGIN DELETE FROM t; END $$",
        "EXECUTE IMMEDIATE $text",
        "EXECUTE IMMEDIATE FROM @stage/script.sql",
        "WITH a AS (SELECT 1) INSERT INTO t SELECT * FROM a",
        "WITH a AS (DELETE FROM t RETURNING *) SELECT * FROM a",
        "WITH a AS (UPDATE t SET b = 1 RETURNING *) SELECT * FROM a",
        "WITH p AS PROCEDURE () RETURNS int LANGUAGE SQL AS 'x' CALL p()",
        "SELECT * INTO u FROM t",
        "SELECT 1; DROP TABLE t",
        "SET a = 1; DROP TABLE t",
        "-- a\rDROP TABLE t --\nSELECT 1",
        "/* SELECT */ DROP TABLE t",
        "SELECT 'never closed",
        "SELECT * FROM TABLE(pg.system.query(query => 'DELETE FROM t RETURNING 1'))"
      })
  void mayWrite(String sql) {
    assertThat(trino.of(sql).mayWrite()).isTrue();
    assertThat(snowflake.of(sql).mayWrite()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 1 ->> DELETE FROM t",
        "SHOW TABLES ->> DROP TABLE t",
        "SELECT '\\'', 1; DROP TABLE t --'",
        "SELECT $$'$$; DROP TABLE t --'",
        "SELECT 1 // '\n; DROP TABLE t --'",
        "/* /* */ SELECT 1 -- */ DROP TABLE t",
        "EXECUTE IMMEDIATE 'SELECT 1 \\x3b DROP TABLE t'",
        "SELECT SYSTEM$ABORT_SESSION(1)",
        "SET n = (SELECT db.s.numbers.NEXTVAL)"
      })
  void mayWriteOnSnowflake(String sql) {
    assertThat(snowflake.of(sql).mayWrite()).isTrue();
  }

  @Test
  void eachEngineHasItsOwnReads() {
    assertThat(trino.of("SELECT '\\', 1").mayWrite()).isFalse();
    assertThat(
            trino
                .of("WITH FUNCTION f(n int) RETURNS int BEGIN RETURN n; END SELECT f(1)")
                .mayWrite())
        .isFalse();
    assertThat(
            snowflake
                .of("// a\nSHOW TABLES ->> SELECT v:into, SYSTEM$TYPEOF($$;$$) FROM $1")
                .mayWrite())
        .isFalse();
  }

  @Test
  void aPreparedNameIsWhatItWasLastKnownToBe() {
    trino.run("PREPARE p FROM SELECT ?", () -> 0);
    assertThat(trino.of("EXECUTE p USING 1")).isEqualTo(new NativeEffect("SELECT", true, false));
    assertThat(trino.describable("EXECUTE p USING 1")).isEqualTo(" SELECT ?");
    assertThat(trino.of("EXECUTE P").mayWrite()).isTrue();

    trino.run("PREPARE p FROM DELETE FROM t", () -> 0);
    assertThat(trino.of("EXECUTE p")).isEqualTo(new NativeEffect("DELETE", false, true));

    assertThatThrownBy(() -> trino.run("PREPARE p FROM SELECT 1", () -> List.of().get(0)))
        .isNotNull();
    assertThat(trino.of("EXECUTE p").mayWrite()).isTrue();

    trino.run("PREPARE p FROM SELECT 1", () -> 0);
    trino.run("EXECUTE IMMEDIATE 'PREPARE p FROM DELETE FROM t'", () -> 0);
    assertThat(trino.of("EXECUTE p").mayWrite()).isTrue();
  }

  @Test
  void deepNestingIsAWriteAndNoOverflow() {
    assertThat(trino.of("EXPLAIN ANALYZE ".repeat(100_000) + "SELECT 1").mayWrite()).isTrue();
  }
}
