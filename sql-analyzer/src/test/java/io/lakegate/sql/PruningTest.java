package io.lakegate.sql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The filters that scans get. That they never lose a row is checked against PostgreSQL's answers
 * too.
 */
class PruningTest {
  private final Lake lake = new Lake();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      id = 5                                        | id EQ 5
      5 < id                                        | id GT 5
      id = '5' and status in ('a', 'b', null)       | (id EQ 5 and status in [a, b])
      not (id < 5 or status is null)                | (id GE 5 and status not null)
      id between 1 and 2 + 2                        | (id GE 1 and id LE 4)
      id = 1 or upper(status) = 'A'                 | all
      id = 1 and upper(status) = 'A'                | id EQ 1
      id = null                                     | none
      id = any('{1,2}')                             | id in [1, 2]
      amount = 5                                    | amount EQ 5.00
      amount > 5.001                                | amount GE 5.01
      customer < 2.5                                | customer LT 3
      customer = 4000000000                         | customer GE 2147483647
      status like 'pa\\_%d'                         | status starts pa_
      status not like 'pa%'                         | all
      due < date '2024-01-01' + interval '3 months' | due LT 2024-04-01
      cast(placed as date) = '2024-02-29'           | (placed GE 2024-02-29T00:00 and placed LT 2024-03-01T00:00)
      paid > now() - interval '7 days'              | paid GT 2024-06-08T12:00:00Z
      placed > now() - interval '7 days'            | placed GE 2024-06-08T12:00:00.000001
      due >= current_date - 1                       | due GE 2024-06-14
      date_trunc('month', paid) <= '2024-02-10'     | paid LT 2024-03-01T00:00:00Z
      extract(year from due) = 2023                 | (due GE 2023-01-01 and due LT 2024-01-01)
      extract(month from due) = 2                   | all
      placed + interval '1 month' < '2024-03-01'    | all
      """)
  void turnsConditionsIntoBoundsOnColumns(String condition, String expected) {
    assertThat(filters("select * from orders where " + condition)).containsExactly(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      ID = '5' && `status` in ('a', 'b')                 ; (id EQ 5 and status in [a, b])
      amount > '5.001' and customer in ('1', '2')        ; (amount GE 5.01 and customer in [1, 2])
      id between 10 div 3 and 8 / 2                      ; (id GE 3 and id LE 4)
      status = 0                                         ; all
      status like 'pa%' and binary status <> 'pay'       ; (status starts pa and status NE pay)
      due >= 20240101                                    ; due GE 2024-01-01
      paid < '2024/3/1 10:00'                            ; paid LT 2024-03-01T10:00:00Z
      date(placed) = '2024-02-29'                        ; (placed GE 2024-02-29T00:00 and placed LT 2024-03-01T00:00)
      year(paid) = 2023                                  ; (paid GE 2023-01-01T00:00:00Z and paid LT 2024-01-01T00:00:00Z)
      placed >= now() - interval 7 day                   ; placed GE 2024-06-08T12:00
      due >= date_format(curdate(), '%Y-%m-01')          ; due GE 2024-06-01
      due > last_day(now() - interval 1 month)           ; due GT 2024-05-31
      due >= curdate() - interval weekday(now()) day     ; due GE 2024-06-10
      placed < from_unixtime(1700000000)                 ; placed LT 2023-11-14T22:13:20
      due = str_to_date('5/3/2024', '%d/%m/%Y')          ; due EQ 2024-03-05
      due + interval 1 day > '2024-01-10'                ; due GE 2024-01-10
      due + interval 1 day is null                       ; all
      """)
  void mysqlsConversionsLeaveTheColumnAlone(String condition, String expected) {
    lake.mysql();
    assertThat(filters("select * from orders where " + condition)).containsExactly(expected);
  }

  @Test
  void daysAreThoseOfTheSessionZone() {
    lake.in("America/New_York");
    assertThat(filters("select id from orders where paid::date = '2024-07-04'"))
        .containsExactly("(paid GE 2024-07-04T04:00:00Z and paid LT 2024-07-05T04:00:00Z)");
  }

  @Test
  void boundsAreWidenedWhereLocalTimeRunsBackwards() {
    assertThat(
            filters(
                "select id from orders where paid at time zone 'America/New_York' >= '2024-11-03 01:30'"))
        .singleElement()
        .asString()
        .startsWith("paid GE 2024-11-01T");
  }

  @Test
  void parametersPruneByTheirValues() {
    Analysis analysis =
        lake.analyze(
            "select 1 from orders where id = $1 and due > $2",
            List.of(DataType.INTEGER, DataType.DATE),
            List.of(7L, "2024-01-31"));
    assertThat(filters(analysis)).containsExactly("(id EQ 7 and due GT 2024-01-31)");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      select * from (select id as k, status from orders o) t(a) where a = 1                                   | id EQ 1
      with t as (select placed::date as day, count(*) from orders group by 1) select * from t where day < '2024-01-01' | placed LT 2024-01-01T00:00
      with t as (select * from orders) select 1 from t a, t b where a.id = 1 and b.id = 2                     | (id EQ 1 or id EQ 2)
      with t as (select * from orders) select 1 from t a, t b where a.id = 1                                  | all
      select * from (select id from orders union all select id from customers) t where id = 3                 | id EQ 3; id EQ 3
      select * from (select id from orders limit 5) t where id = 3                                            | all
      select * from (select id, rank() over (order by placed) from orders) t where id = 3                     | all
      select * from (select id, rank() over (partition by id order by placed) from orders) t where id = 3     | id EQ 3
      select * from (select status, count(*) from orders group by rollup (status)) t where status is null     | all
      select * from (select max(id) as id from orders) t where id = 3                                         | all
      select 1 from orders o join customers c on c.id = o.customer where c.id = 3                             | customer EQ 3; id EQ 3
      select 1 from orders o left join customers c on c.name = 'x' and o.id = 1                               | all; name EQ x
      select 1 from orders o left join customers c on c.id = o.customer where c.name is null                  | all; all
      select 1 from orders o full join customers c on c.name = 'x' where o.id = 1                             | id EQ 1; all
      select 1 from orders o where exists (select 1 from customers c where o.id = 1 and c.score > 0)          | all; score GT 0.0
      """)
  void followsConditionsOnlyWhereThatIsSafe(String sql, String expected) {
    assertThat(String.join("; ", filters(sql))).isEqualTo(expected);
  }

  private List<String> filters(String sql) {
    return filters(lake.analyze(sql));
  }

  private List<String> filters(Analysis analysis) {
    return analysis.facts().scans().stream()
        .map(scan -> shown(scan.filter(), lake.table(scan.table()).orElseThrow()))
        .toList();
  }

  private static String shown(ScanFilter filter, TableSchema schema) {
    if (filter instanceof ScanFilter.And and) {
      return and.terms().isEmpty()
          ? "all"
          : and.terms().stream()
              .map(term -> shown(term, schema))
              .collect(joining(" and ", "(", ")"));
    } else if (filter instanceof ScanFilter.Or or) {
      return or.terms().isEmpty()
          ? "none"
          : or.terms().stream().map(term -> shown(term, schema)).collect(joining(" or ", "(", ")"));
    }
    String column = schema.column(((ScanFilter.OnColumn) filter).fieldId()).orElseThrow().name();
    if (filter instanceof ScanFilter.Compare compare) {
      return column + " " + compare.operator() + " " + compare.value();
    } else if (filter instanceof ScanFilter.In in) {
      return column + " in " + in.values();
    } else if (filter instanceof ScanFilter.StartsWith prefix) {
      return column + " starts " + prefix.prefix();
    }
    return column + (filter instanceof ScanFilter.IsNull ? " null" : " not null");
  }
}
