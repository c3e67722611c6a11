package io.lakegate.server.telemetry.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.telemetry.ExternalQuery;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExportFileTest {
  private static final String TIME = "2026-03-18 14:30:00";
  private static final String CSV =
      "QUERY_TEXT^START_TIME^DATABASE_NAME^SCHEMA_NAME\n\"SELECT a, \"\"é\"\"\nFROM t\"^"
          + TIME
          + "^DB^SHOP\n";
  private static final String READ = "SELECT a, \"é\" FROM t at 2026-03-18T14:30:00Z in DB.SHOP";

  @TempDir Path folder;

  @Test
  void howAFileWasSavedMakesNoDifference() throws IOException {
    String commas = CSV.replace('^', ',');
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(zipped)) {
      out.write(commas.getBytes(UTF_8));
    }
    assertThat(read(zipped.toByteArray())).containsExactly(READ);
    assertThat(read(("\uFEFF" + CSV.replace('^', '\t')).getBytes(UTF_16LE))).containsExactly(READ);
    String athena =
        """
        {"Query": "SELECT a, \\"é\\" FROM t", "Status": {"SubmissionDateTime": 1773844200.25}, \
        "QueryExecutionContext": {"Database": "SHOP", "Catalog": "DB"}}""";
    for (String text :
        List.of(
            commas,
            "\uFEFF" + commas.replace("\n", "\r\n"),
            "sep=;\nQuery\nAll \"ours\n\n" + CSV.replace('^', ';') + ";;;\n",
            commas.replace("QUERY_TEXT", "\"Query text\"").replace("START_TIME", " startTime "),
            athena + "\n\n",
            "[\n" + athena + "\n]",
            "{\n\"QueryExecutions\": [" + athena + "]}")) {
      assertThat(read(text.getBytes(UTF_8))).as(text).containsExactly(READ);
    }
  }

  @Test
  void howATimeIsSpelledMakesNoDifference() throws IOException {
    for (String time :
        List.of(
            "2026-03-18 07:30:00.123 -0700",
            "2026-03-18T15:30:00+01:00",
            "2026-03-18 15:30:00.000 Europe/Paris",
            "2026-03-18T14:30:00Z",
            "2026/03/18 14:30 UTC",
            "3/18/26 2:30 PM",
            "18/03/2026 14:30",
            "18.03.2026 14:30:00",
            "Mar 18, 2026, 2:30:00 PM",
            "Wed, 18 Mar 2026 14:30:00 GMT",
            "20260318T143000Z",
            "1773844200123",
            "46099.6041666667")) {
      assertThat(read(CSV.replace('^', ';').replace(TIME, time).getBytes(UTF_8)))
          .as(time)
          .containsExactly(READ);
    }
  }

  @Test
  void aBadRowCostsOnlyItself() throws IOException {
    assertThat(
            read(
                "sql,time\n\"a\nb\",\nSELECT a, b,2026-01-01\nx,soon\n,2026-01-01\n"
                    .getBytes(UTF_8)))
        .satisfiesExactly(
            row -> assertThat(row).startsWith("a b at null"),
            row -> assertThat(row).startsWith("4: the row has more values"),
            row -> assertThat(row).startsWith("5: its time is not understood"),
            row -> assertThat(row).isEqualTo("6: the row has no SQL"));
    assertThat(read("{\"sql\": \"a\"}\n{\"sql\": \"b\n{\"sql\": \"c\"}".getBytes(UTF_8)))
        .hasSize(3)
        .contains("2: the line is not valid JSON");
  }

  @Test
  void aFileThatCannotBeReadIsRefusedWithTheCause() {
    assertRefused("", "empty");
    assertRefused("a,b\n1,2\n", "--sql-column");
    assertRefused("{\"a\": 1}\n", "--sql-column");
    assertRefused("sql\nSELECT 'é'\n", "--encoding");
    assertRefused(
        "sql,time\nx,01/02/2026\n", "line 2: \"01/02/2026\" may have the day or the month");
    assertRefused("sql,time\nx,13/02/2026\nx,02/13/2026\n", "line 2 has the day first");
    assertRefused("sql,id\nx,1\n\"y,2\n", "line 3: a quoted value does not end");
  }

  private void assertRefused(String text, String words) {
    assertThatThrownBy(() -> read(text.getBytes(ISO_8859_1)))
        .isInstanceOf(ExportException.class)
        .hasMessageContaining(words);
  }

  private List<String> read(byte[] bytes) throws IOException {
    List<String> rows = new ArrayList<>();
    ExportFile.Options options =
        new ExportFile.Options(UTF_8, null, null, null, ZoneOffset.UTC, null, null);
    new ExportFile(Files.write(folder.resolve("export"), bytes), options)
        .read(
            new ExportFile.Visitor() {
              @Override
              public void query(long line, ExternalQuery query) {
                rows.add(
                    "%s at %s in %s.%s"
                        .formatted(
                            query.sql().replaceAll("\\s+", " "),
                            query.startedAt(),
                            query.catalog(),
                            query.schema()));
              }

              @Override
              public void unreadable(long line, String reason) {
                rows.add(line + ": " + reason);
              }
            });
    return rows;
  }
}
