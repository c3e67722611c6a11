package io.lakegate.server.offload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.engine.trino.TrinoPage;
import io.lakegate.server.http.Json;
import io.lakegate.server.state.StoredOffloads.Verdict;
import io.lakegate.sql.Latitude;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComparisonTest {
  /** The rows are of a varchar and a double. The order is a list of their indexes. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          # order | limit | traits | Trino's rows | ours | verdict
              | -1 |        | ['a',1],['b',2]         | ['b',2],['a',1]           | SAME
              | -1 |        | ['a',1],['a',1],['b',2] | ['a',1],['b',2],['b',2]   | DIFFERENT
              | -1 |        | ['a',1]                 | ['a',1],['a',1]           | DIFFERENT
              | -1 |        | [null,1]                | ['null',1]                | DIFFERENT
              | -1 |        | ['a',1]                 | ['a',1.0000000000001]     | DIFFERENT
              | -1 | rounds | ['a',1],['b',2]         | ['b',2],['a',1.0000000000001] | SAME
              | -1 | rounds | ['a',1]                 | ['a',1.00001]             | DIFFERENT
              | -1 | rounds | ['a',1]                 | ['a','NaN']               | DIFFERENT
              | -1 |        | [{'x':1,'y':2},1]       | [{'y':2,'x':1},1]         | SAME
              | -1 |        | [[1,2],1]               | [[2,1],1]                 | DIFFERENT
              | -1 | doubt  | [[1,2],1]               | [[2,1],1]                 | NOT_COMPARABLE
              | 2  |        | ['a',1],['b',2]         | ['a',1],['b',2]           | NOT_COMPARABLE
              | 3  |        | ['a',1],['b',2]         | ['b',2],['a',1]           | SAME
              | -1 | skips  | ['a',1]                 | ['a',1]                   | NOT_COMPARABLE
          1   | -1 |        | ['a',1],['b',2]         | ['b',2],['a',1]           | DIFFERENT
          1   | -1 |        | ['a',1],['b',1]         | ['b',1],['a',1]           | SAME
          1   | 2  |        | ['a',1],['b',2]         | ['a',1],['c',2]           | SAME
          1   | 3  |        | ['a',1],['b',2]         | ['a',1],['c',2]           | DIFFERENT
          1   | 2  |        | ['a',1],['b',2]         | ['c',1],['b',2]           | DIFFERENT
          1   | 2  |        | ['a',1],['b',1]         | ['c',1],['d',1]           | NOT_COMPARABLE
          -1  | -1 |        | ['a',1],['b',2]         | ['a',1],['b',2]           | SAME
          -1  | -1 |        | ['a',1],['b',2]         | ['b',2],['a',1]           | NOT_COMPARABLE
          -1  | -1 |        | ['a',1],['b',2]         | ['a',1],['b',3]           | DIFFERENT
          """)
  void rowsAgreeAsFarAsTheQueryDefinesThem(
      Integer order, long limit, String trait, String theirs, String ours, Verdict verdict) {
    Latitude latitude =
        new Latitude(
            null,
            "doubt".equals(trait) ? "it collects rows" : null,
            "rounds".equals(trait),
            order == null ? List.of() : List.of(order),
            limit,
            "skips".equals(trait));
    assertThat(
            Comparison.of(latitude, result("n", "double", theirs), result("n", "double", ours))
                .verdict())
        .isEqualTo(verdict);
  }

  @Test
  void namesAndTypesCount() {
    Latitude none = new Latitude(null, null, false, List.of(), -1, false);
    Result theirs = result("n", "double", "");
    assertThat(Comparison.of(none, theirs, result("N", "double", "")).reason())
        .contains("name of column 2");
    assertThat(Comparison.of(none, theirs, result("n", "real", "")).reason())
        .contains("type of column 2");
  }

  @Test
  void aPageLosesItsUrisAndNothingElse() {
    String kept =
        "\"data\":[[1.10,\"é\\\"]\"],[null,{}]],\"updateCount\":2,\"stats\":{\"nextUri\":1}";
    TrinoPage page =
        TrinoPage.of(
            ("{\"infoUri\":\"http://t\", \"id\":\"q\",\"nextUri\":\"http://t/1\"," + kept + "}")
                .getBytes(UTF_8));
    assertThat(new String(page.json(), UTF_8)).isEqualTo("{\"id\":\"q\"," + kept + "}");
    assertThat(page.rows()).isEqualTo(2);
    assertThat(page.nextUri()).isEqualTo("http://t/1");
  }

  private static Result result(String name, String type, String rows) {
    String columns =
        "[{'name':'s','type':'varchar'},{'name':'%s','type':'%s'}]".formatted(name, type);
    return new Result(json(columns), json("[" + rows + "]").valueStream().toList());
  }

  private static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'));
  }
}
