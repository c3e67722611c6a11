package io.lakegate.sql.trino;

import io.lakegate.api.error.TrinoError;
import io.lakegate.sql.TrinoCommand;
import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.generated.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of {@code EXECUTE}, each a whole expression. They are written into the statement,
 * since in Trino a parameter has the type of its argument, and not of its place.
 */
final class ExecuteArguments implements TrinoCommand.Arguments, TrinoGrammarConstants {
  /** Drivers name the type of a number, where a count of rows may have only digits. */
  private static final Pattern COUNT =
      Pattern.compile("(?i)(?:(?:tiny|small|big)int|integer)\\s*'(\\d+)'");

  private final List<String> texts = new ArrayList<>();
  private final List<String> computed = new ArrayList<>();

  void add(Token first, Token last) {
    String text = Lexeme.text(first, last);
    texts.add(text);
    boolean constant =
        switch (last.kind) {
          case STRING_CONSTANT, NUMBER_CONSTANT, BYTES_CONSTANT, NULL, TRUE, FALSE -> true;
          default -> false;
        };
    if (!constant || !(first.equals(last) || last.equals(first.next))) {
      computed.add(text);
    }
  }

  @Override
  public @Nullable String check() {
    return computed.isEmpty()
        ? null
        : "SELECT ARRAY[(" + String.join(") IS NULL, (", computed) + ") IS NULL]";
  }

  @Override
  public String fill(String sql) {
    List<Lexeme> tokens = new TrinoLexer(sql).nextStatement();
    long markers = tokens.stream().filter(token -> token.kind == PARAMETER_MARKER).count();
    if (markers != texts.size()) {
      throw TrinoError.INVALID_PARAMETER_USAGE.error(
          "Incorrect number of parameters: expected %d but found %d"
              .formatted(markers, texts.size()));
    }
    StringBuilder filled = new StringBuilder();
    int copied = 0;
    int position = 1;
    int before = EOF;
    boolean sorted = false;
    for (Lexeme token : tokens) {
      sorted |= token.kind == BY;
      if (token.kind == PARAMETER_MARKER) {
        int offset = sql.offsetByCodePoints(copied, token.beginColumn - position);
        String text = texts.get(Integer.parseInt(token.image) - 1);
        filled.append(sql, copied, offset).append(placed(text, before, sorted));
        copied = offset + 1;
        position = token.beginColumn + 1;
      }
      before = token.kind;
    }
    return filled.append(sql, copied, sql.length()).toString();
  }

  private static String placed(String text, int before, boolean afterBy) {
    if (before == LIMIT || before == OFFSET || before == FIRST || before == NEXT) {
      Matcher count = COUNT.matcher(text);
      if (count.matches() || text.matches("\\d+")) {
        return " " + (count.matches() ? count.group(1) : text) + " ";
      }
      throw TrinoError.TYPE_MISMATCH.error("A count of rows must be a whole number of 0 or more");
    }
    // After ORDER BY or GROUP BY, bare digits would number a column.
    if (afterBy
        && (before == BY || before == COMMA || before == LPAREN)
        && text.matches("\\d{1,9}")) {
      return "(INTEGER '" + text + "')";
    }
    return "(" + text + ")";
  }
}
