package io.lakegate.server.pipeline;

import io.lakegate.api.session.ParsedStatement;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text in an engine's own dialect. The gateway reads no more of it than its first word. */
public record NativeStatement(String sql) implements ParsedStatement {
  private static final Pattern FIRST_WORD =
      Pattern.compile("(?s)(?:[\\s(]++|--[^\\n]*+|/\\*.*?\\*/)*+(\\p{Alpha}*+)");
  private static final Set<String> COUNTING = Set.of("INSERT", "UPDATE", "DELETE", "MERGE");
  private static final Set<String> ON_SESSION =
      Set.of("USE", "SET", "RESET", "UNSET", "PREPARE", "DEALLOCATE");
  private static final Set<String> WITH_ROWS =
      Set.of(
          "SELECT",
          "WITH",
          "VALUES",
          "TABLE",
          "SHOW",
          "DESCRIBE",
          "DESC",
          "EXPLAIN",
          "EXECUTE",
          "LIST");

  /** Engines take no closing semicolon. */
  static NativeStatement of(String text) {
    String sql = text.stripTrailing();
    return new NativeStatement(sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql);
  }

  String command() {
    Matcher word = FIRST_WORD.matcher(sql);
    return word.lookingAt() ? word.group(1).toUpperCase(Locale.ROOT) : "";
  }

  boolean returnsRows() {
    return WITH_ROWS.contains(command());
  }

  boolean countsRows() {
    return COUNTING.contains(command());
  }

  boolean writes() {
    return !returnsRows() && !ON_SESSION.contains(command());
  }
}
