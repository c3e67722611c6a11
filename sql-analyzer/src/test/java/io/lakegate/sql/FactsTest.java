package io.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.query.QueryFacts;
import io.lakegate.api.query.Shape;
import io.lakegate.api.query.StatementKind;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.MetadataTable;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FactsTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      select 1                                                       | SELECT  | LOOKUP
      select * from orders where id = 1                              | SELECT  | LOOKUP
      select * from orders where id > 1                              | SELECT  | SCAN
      select status, count(*) from orders group by 1                 | SELECT  | AGGREGATE
      select 1 from orders where customer in (select id from customers) | SELECT | JOIN
      insert into customers select id from orders                    | INSERT  | WRITE
      /* nightly */ delete from orders                               | DELETE  | WRITE
      update orders set amount = 0                                   | UPDATE  | WRITE
      truncate orders                                                | DELETE  | WRITE
      create table copy as select * from orders                      | DDL     | DDL
      drop schema shop cascade                                       | DDL     | DDL
      call system.expire_snapshots('shop.orders')                    | CALL    | WRITE
      explain route drop table orders                                | DDL     | DDL
      select 'drop it; now' as "update"                              | SELECT  | LOOKUP
      begin read write                                               | SESSION | LOOKUP
      """)
  void classifiesStatements(String sql, StatementKind kind, Shape shape) {
    QueryFacts facts = lake.analyze(sql).facts();
    assertThat(facts.kind()).isEqualTo(kind);
    assertThat(facts.shape()).isEqualTo(shape);
  }

  @Test
  void findsEachColumnsUseThroughAliasesAndSubqueries() {
    List<TableScan> scans =
        lake.analyze(
                """
        with o as (select customer as who, upper(status) as state, placed, amount from orders)
        select state, date_trunc('day', placed), sum(amount) from o join customers c on c.id = who
        where state <> 'VOID' and c.score > 1 group by 1, 2""")
            .facts()
            .scans();

    assertThat(scans.get(0).projected())
        .extracting(TableColumn::name)
        .containsExactly("customer", "status", "amount", "placed");
    assertThat(scans.get(0).filterColumns()).containsExactly(3);
    assertThat(scans.get(0).joinColumns()).containsExactly(2);
    assertThat(scans.get(0).groupColumns()).containsExactlyInAnyOrder(3, 5);
    assertThat(scans.get(1).filterColumns()).containsExactly(3);
    assertThat(scans.get(1).joinColumns()).containsExactly(1);
    assertThat(lake.analyze("select count(*) from orders").facts().scans().get(0).projected())
        .isEmpty();
  }

  @Test
  void fingerprintsIgnoreConstantsAndSpelling() {
    String plain =
        fingerprint(
            "select id from orders where id in (1, 2) and status = 'a' and amount > 1 order by 1");
    assertThat(
            fingerprint(
                "SELECT ID /* x */ FROM orders WHERE id IN (7,8,9) AND status=$1 AND amount > -2.5 ORDER BY 1"))
        .isEqualTo(plain);
    assertThat(
            fingerprint(
                "select id from orders where id in (1, 2) and status = 'a' and amount < 1 order by 1"))
        .isNotEqualTo(plain);
    assertThat(fingerprint("select id, due from orders order by 1"))
        .isNotEqualTo(fingerprint("select id, due from orders order by 2"));
    assertThat(fingerprint("insert into customers values (1, 'a'), (2, 'b')"))
        .isEqualTo(fingerprint("insert into customers values (3, 'c')"));
  }

  private String fingerprint(String sql) {
    return lake.describe(sql).facts().fingerprint();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      orders                                 | lake.shop.orders    |           | Current[]
      analytics.shop.orders                  | lake.shop.orders    |           | Current[]
      other.shop.orders                      | other.shop.orders   |           | Current[]
      shop.eu.events                         | lake.shop.eu.events |           | Current[]
      shop.orders.files                      | lake.shop.orders    | FILES     | Current[]
      shop."orders$snapshots"                | lake.shop.orders    | SNAPSHOTS | Current[]
      orders for version as of 12            | lake.shop.orders    |           | Snapshot[id=12]
      orders for version as of 'audit' o     | lake.shop.orders    |           | Ref[name=audit]
      orders for timestamp as of '2024-01-01' | lake.shop.orders   |           | AsOf[time=2024-01-01T00:00:00Z]
      """)
  void resolvesTableNames(String written, String name, MetadataTable metadata, String version) {
    TableRef table = lake.analyze("select 1 from " + written).facts().scans().get(0).table();
    assertThat(table.name()).hasToString(name);
    assertThat(table.metadata()).isEqualTo(metadata);
    assertThat(table.version()).hasToString(version);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      select amount from orders where id = $1                     | [bigint]
      select 1 from orders where amount > $1 and due < $2 limit $3 | [numeric, date, bigint]
      select 1 from customers where name like $2 and id = any($1) | [integer[], text]
      select date_trunc($1, placed), round(amount, $2) from orders | [text, integer]
      select $1, $2::date + $3::int, nullif(id, $4) from customers | [text, date, integer, integer]
      insert into customers values ($1, $2, $3)                   | [integer, character varying, double precision]
      select 1 from orders where id in ($1, $2) and paid > now() - $3::interval | [bigint, bigint, interval]
      """)
  void infersParameterTypes(String sql, String types) {
    assertThat(lake.describe(sql).parameterTypes()).hasToString(types);
  }

  @Test
  void readsInsideStructsAndMapsAndRefusesWhatItCannotServe() {
    assertThat(
            lake.analyze("select (payload).kind, e.payload.kind, labels['a'] from shop.eu.events e")
                .facts()
                .columns())
        .containsExactly(
            new Column("kind", DataType.TEXT),
            new Column("kind", DataType.TEXT),
            new Column("labels", DataType.INTEGER));
    assertThatThrownBy(() -> lake.analyze("select * from shop.eu.events"))
        .hasMessageContaining("column \"shape\" has an Iceberg type that cannot be served");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "partitioned by (days(ts), bucket(16, id), id)",
        "using iceberg partition by (day(ts), bucket(id, 16), id)",
        "with (partitioning = array['day(ts)', 'bucket(id, 16)', 'id'])"
      })
  void takesPartitioningInEachSpelling(String clause) {
    Statement.CreateTable create =
        (Statement.CreateTable)
            lake.analyze("create table t (id int not null, ts timestamptz) " + clause).statement();
    assertThat(create.table().name()).hasToString("lake.shop.t");
    assertThat(create.table().partitioning())
        .extracting(field -> field.transform() + " " + field.column())
        .containsExactly("day ts", "bucket[16] id", "identity id");
  }

  @Test
  void evaluatesTheArgumentsOfProcedures() {
    Statement call =
        lake.analyze(
                "call other.system.rewrite_data_files('t', where => 'a > 1', options => map('k', '2'), ids => array[1], at => timestamp '2024-01-01')")
            .statement();
    assertThat(call)
        .isEqualTo(
            new Statement.Call(
                "other",
                "rewrite_data_files",
                List.of("t"),
                Map.of(
                    "where",
                    "a > 1",
                    "options",
                    Map.of("k", "2"),
                    "ids",
                    List.of(1L),
                    "at",
                    LocalDateTime.of(2024, 1, 1, 0, 0))));
  }
}
