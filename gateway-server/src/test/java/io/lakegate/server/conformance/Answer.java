package io.lakegate.server.conformance;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** What a server gave for a script: the last result's names, types and text, or a SQLSTATE. */
record Answer(
    List<String> columns,
    List<String> types,
    List<List<String>> rows,
    String error,
    String message) {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(e[-+]?\\d+)?");
  private static final Set<String> INEXACT = Set.of("NUMERIC", "FLOAT8", "FLOAT4");

  static Answer of(Connection connection, String sql) {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      Answer last = null;
      for (boolean rows = statement.execute(sql);
          rows || statement.getUpdateCount() >= 0;
          rows = statement.getMoreResults()) {
        last = rows ? of(statement.getResultSet()) : last;
      }
      return last;
    } catch (SQLException e) {
      return new Answer(
          null, null, null, e.getSQLState(), e.getMessage().lines().findFirst().orElse(""));
    }
  }

  private static Answer of(ResultSet result) throws SQLException {
    ResultSetMetaData meta = result.getMetaData();
    List<String> columns = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int i = 1; i <= meta.getColumnCount(); i++) {
      columns.add(meta.getColumnLabel(i));
      types.add(typeName(((PgResultSet) result).getColumnOID(i)));
    }
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= columns.size(); i++) {
        row.add(result.getString(i));
      }
      rows.add(row);
    }
    return new Answer(columns, types, rows, null, null);
  }

  /** Text and varchar differ in no way that a client acts on. */
  private static String typeName(int oid) {
    return Oid.toString(oid == Oid.VARCHAR || oid == Oid.NAME || oid == 2206 ? Oid.TEXT : oid);
  }

  /** Whether the gateway said that it cannot run the query, rather than giving a wrong answer. */
  boolean refuses() {
    return "0A000".equals(error);
  }

  /** The first way in which this differs from PostgreSQL's answer, if any. */
  Optional<String> differenceFrom(Answer expected, boolean ordered) {
    if (error != null || expected.error != null) {
      return Objects.equals(error, expected.error)
          ? Optional.empty()
          : Optional.of(summary() + " instead of " + expected.summary());
    }
    if (!columns.equals(expected.columns)
        || !types.equals(expected.types)
        || rows.size() != expected.rows.size()) {
      return Optional.of(summary() + " instead of " + expected.summary());
    }
    List<List<String>> mine = ordered ? rows : sorted(rows);
    List<List<String>> theirs = ordered ? expected.rows : sorted(expected.rows);
    return IntStream.range(0, mine.size())
        .filter(
            row ->
                !IntStream.range(0, columns.size())
                    .allMatch(
                        i -> same(mine.get(row).get(i), theirs.get(row).get(i), types.get(i))))
        .mapToObj(row -> mine.get(row) + " instead of " + theirs.get(row))
        .findFirst();
  }

  private String summary() {
    return error != null
        ? error + " " + message
        : rows.size() + " rows of " + columns + " " + types;
  }

  private static List<List<String>> sorted(List<List<String>> rows) {
    return rows.stream()
        .sorted(
            Comparator.comparing(
                row ->
                    row.stream()
                        .map(
                            cell ->
                                cell != null && NUMBER.matcher(cell).matches()
                                    ? "%.6e".formatted(Double.parseDouble(cell) + 0.0)
                                    : cell)
                        .toList()
                        .toString()))
        .toList();
  }

  /** Numerics and doubles agree to 12 digits, and reals to 6. */
  private static boolean same(String mine, String theirs, String type) {
    if (mine == null
        || theirs == null
        || !NUMBER.matcher(mine).matches()
        || !NUMBER.matcher(theirs).matches()
        || !INEXACT.contains(type)) {
      return Objects.equals(mine, theirs);
    }
    double expected = Double.parseDouble(theirs);
    return Math.abs(Double.parseDouble(mine) - expected)
        <= Math.abs(expected) * (type.equals("FLOAT4") ? 1e-6 : 1e-12) + 1e-15;
  }
}
