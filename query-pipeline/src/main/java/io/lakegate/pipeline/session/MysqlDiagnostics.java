package io.lakegate.pipeline.session;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The warnings and the error that the last statement left. */
final class MysqlDiagnostics {
  /** MySQL's number for a condition that has none of its own. */
  private static final int GENERAL = 1105;

  private static final int MAX_CONDITIONS = 1_024;
  private static final String ERROR = "Error";

  private List<Condition> current = new ArrayList<>();
  private List<Condition> previous = new ArrayList<>();

  private record Condition(String level, long number, String message) {}

  static boolean answers(Statement.ShowListing show) {
    return show.what().equals("warnings") || show.what().equals("errors");
  }

  static List<Column> columns(Statement.ShowListing show) {
    if (show.options().contains("count")) {
      return List.of(
          new Column(
              "@@session." + (show.what().equals("errors") ? "error" : "warning") + "_count",
              DataType.BIGINT));
    }
    return List.of(
        new Column("Level", DataType.TEXT),
        new Column("Code", DataType.BIGINT),
        new Column("Message", DataType.TEXT));
  }

  void statementBegins() {
    previous = current;
    current = new ArrayList<>();
  }

  void warn(String message) {
    if (current.size() < MAX_CONDITIONS) {
      current.add(new Condition("Warning", GENERAL, message));
    }
  }

  void fail(int number, String message) {
    current = new ArrayList<>(List.of(new Condition(ERROR, number, message)));
  }

  int count() {
    return current.size();
  }

  /** What the statement before this one left. */
  long previousCount(boolean errorsOnly) {
    return previous(errorsOnly).count();
  }

  /** Showing the conditions keeps them. */
  List<List<@Nullable Object>> show(Statement.ShowListing show) {
    current = previous;
    boolean errorsOnly = show.what().equals("errors");
    return show.options().contains("count")
        ? List.of(List.of(previousCount(errorsOnly)))
        : previous(errorsOnly)
            .map(each -> List.<@Nullable Object>of(each.level(), each.number(), each.message()))
            .toList();
  }

  private Stream<Condition> previous(boolean errorsOnly) {
    return previous.stream().filter(each -> !errorsOnly || each.level().equals(ERROR));
  }
}
