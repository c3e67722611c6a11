package io.lakegate.loadtest.differential;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a server gave for a query. */
public sealed interface Answer {
  String REFUSED = "0A000";
  String INTERNAL = "XX000";

  record Failure(String state, String message) implements Answer {
    @Override
    public String toString() {
      return state + " " + message;
    }
  }

  /** The rows are sorted unless the query orders them. */
  record Rows(List<String> columns, List<String> types, List<List<@Nullable String>> rows)
      implements Answer {
    private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?([eE][-+]?\\d+)?");

    /** The first way in which this differs from the right answer, if any. */
    public Optional<String> differenceFrom(Rows expected, Dialect dialect) {
      if (!columns.equals(expected.columns)
          || rows.size() != expected.rows.size()
          || !IntStream.range(0, types.size())
              .allMatch(
                  i ->
                      dialect.agreeInType(
                          types.get(i), expected.types.get(i), expected.isAllNull(i)))) {
        return Optional.of(this + " instead of " + expected);
      }
      return IntStream.range(0, rows.size())
          .filter(row -> !expected.has(row, rows.get(row), dialect))
          .mapToObj(row -> rows.get(row) + " instead of " + expected.rows.get(row))
          .findFirst();
    }

    private boolean isAllNull(int column) {
      return rows.stream().allMatch(row -> row.get(column) == null);
    }

    private boolean has(int row, List<@Nullable String> values, Dialect dialect) {
      return IntStream.range(0, values.size())
          .allMatch(
              i -> same(values.get(i), rows.get(row).get(i), dialect.toleranceOf(types.get(i))));
    }

    private static boolean same(@Nullable String mine, @Nullable String theirs, double tolerance) {
      if (tolerance == 0
          || mine == null
          || theirs == null
          || !isNumber(mine)
          || !isNumber(theirs)) {
        return Objects.equals(mine, theirs);
      }
      double expected = Double.parseDouble(theirs);
      return Math.abs(Double.parseDouble(mine) - expected)
          <= Math.abs(expected) * tolerance + 1e-15;
    }

    private static boolean isNumber(String text) {
      return NUMBER.matcher(text).matches();
    }

    /** Numbers that agree get the same key. */
    private static String sortKey(List<@Nullable String> row) {
      return row.stream()
              .map(
                  cell ->
                      cell != null && isNumber(cell)
                          ? String.valueOf((float) Double.parseDouble(cell) + 0f)
                          : String.valueOf(cell))
              .toList()
          + " "
          + row;
    }

    @Override
    public String toString() {
      return rows.size() + " rows of " + columns + " " + types;
    }
  }

  static Answer of(Connection connection, String sql, Dialect dialect) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      return read(statement.executeQuery(sql), isOrdered(sql), dialect);
    } catch (SQLException e) {
      String message = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
      return new Failure(
          dialect.stateOf(e), message.replaceFirst("^(ERROR|Query failed \\(.*?\\)): ", ""));
    }
  }

  private static Rows read(ResultSet result, boolean ordered, Dialect dialect) throws SQLException {
    List<String> columns = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
      columns.add(result.getMetaData().getColumnLabel(i));
      types.add(dialect.typeOf(result, i));
    }
    List<List<@Nullable String>> rows = new ArrayList<>();
    while (result.next()) {
      List<@Nullable String> row = new ArrayList<>();
      for (int i = 0; i < types.size(); i++) {
        row.add(dialect.valueOf(result, i + 1, types.get(i)));
      }
      rows.add(row);
    }
    if (!ordered) {
      rows.sort(Comparator.comparing(Rows::sortKey));
    }
    return new Rows(columns, types, rows);
  }

  /**
   * Whether it has an ORDER BY outside all parentheses. A grammar writes keywords in lower case.
   */
  private static boolean isOrdered(String sql) {
    String outermost = sql.replaceAll("'[^']*'", "");
    for (String before = ""; !before.equals(outermost); ) {
      before = outermost;
      outermost = outermost.replaceAll("\\([^()]*\\)", "");
    }
    return outermost.contains("order by");
  }
}
