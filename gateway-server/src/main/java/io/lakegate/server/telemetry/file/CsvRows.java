package io.lakegate.server.telemetry.file;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows of a delimited file, below whatever stands above its header. */
final class CsvRows {
  private static final int HEADER_LINES = 50;
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** For a file of one column, whose SQL may have commas without being in quotes. */
  private static final char NO_SEPARATOR = '\u0001';

  private static final CsvFactory CSV = new CsvFactory();

  private final int headerLine;
  private final char separator;
  private final List<String> columns;

  private CsvRows(int headerLine, char separator, List<String> columns) {
    this.headerLine = headerLine;
    this.separator = columns.size() == 1 ? NO_SEPARATOR : separator;
    this.columns = columns;
  }

  /** The header is the line with an SQL column and the most other known names. */
  static CsvRows laidOutAs(BufferedReader text, @Nullable String sqlColumn) throws IOException {
    CsvRows best = null;
    int most = 0;
    for (int number = 1; number <= HEADER_LINES; number++) {
      String line = text.readLine();
      if (line == null) {
        break;
      }
      for (char separator : SEPARATORS) {
        List<String> names =
            Stream.of(line.split(Pattern.quote("" + separator), -1)).map(Field::plain).toList();
        Map<Field, String> fields = Field.in(names, sqlColumn);
        // Of two readings with as many known names, the one with more columns found the separator.
        boolean wider =
            best != null && best.headerLine == number && names.size() > best.columns.size();
        if (fields.containsKey(Field.SQL)
            && (fields.size() > most || (fields.size() == most && wider))) {
          best = new CsvRows(number, separator, names);
          most = fields.size();
        }
      }
    }
    if (best == null) {
      throw new ExportException(
          "none of the first %d lines is a header with %s; name the column of SQL with --sql-column"
              .formatted(
                  HEADER_LINES,
                  sqlColumn == null
                      ? "a column such as query_text, query or sql"
                      : "the column " + sqlColumn));
    }
    return best;
  }

  void read(BufferedReader text, Consumer<Row> consumer) throws IOException {
    for (int i = 0; i < headerLine; i++) {
      text.readLine();
    }
    long line = headerLine + 1L;
    try (CsvParser parser = CSV.createParser(text)) {
      parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(separator));
      List<String> cells = new ArrayList<>();
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.END_ARRAY) {
          accept(line, cells, consumer);
          line += 1 + cells.stream().mapToLong(cell -> (cell + ".").lines().count() - 1).sum();
          cells.clear();
        } else if (token != JsonToken.START_ARRAY) {
          cells.add(parser.getText());
        }
      }
    } catch (JsonProcessingException e) {
      // The parser's own message may quote the SQL.
      throw new ExportException(
          "line %d: a quoted value does not end where it should; the file is cut off, or a \" in a value is not doubled"
              .formatted(line));
    }
  }

  private void accept(long line, List<String> cells, Consumer<Row> consumer) {
    boolean headerAgain =
        Field.plain(cells.isEmpty() ? "" : cells.get(0)).equals(columns.get(0))
            && cells.stream().map(Field::plain).toList().equals(columns);
    if (headerAgain || cells.stream().allMatch(String::isBlank)) {
      return;
    }
    Map<String, String> named = new HashMap<>();
    for (int i = 0; i < columns.size(); i++) {
      named.putIfAbsent(columns.get(i), i < cells.size() ? cells.get(i) : "");
    }
    boolean fits = cells.stream().skip(columns.size()).allMatch(String::isBlank);
    consumer.accept(
        new Row(
            line,
            named,
            fits ? null : "the row has more values than the header; put the SQL in double quotes"));
  }
}
