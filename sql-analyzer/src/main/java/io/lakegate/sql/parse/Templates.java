package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.generated.CommonConstants.COMMA;
import static io.lakegate.sql.parse.generated.CommonConstants.MINUS;
import static io.lakegate.sql.parse.generated.CommonConstants.NUMBER_CONSTANT;
import static io.lakegate.sql.parse.generated.CommonConstants.RPAREN;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reduces a statement to what stays the same from one run of it to the next. */
final class Templates {
  private static final Set<String> BEFORE_SIGN =
      Set.of("(", ",", "=", "<", ">", "<=", ">=", "<>", "and", "between");

  private Templates() {}

  /** Constants become {@code ?}; a list of them, or of equal rows, counts as one. */
  static String of(List<Lexeme> tokens) {
    List<String> words = new ArrayList<>();
    boolean inOrdinals = false;
    for (int i = 0; i < tokens.size() - 1; i++) {
      Lexeme token = tokens.get(i);
      boolean ordinal = inOrdinals && token.kind == NUMBER_CONSTANT;
      inOrdinals = token.image.equals("by") || ordinal || (inOrdinals && token.kind == COMMA);
      if (token.isConstant() && !ordinal) {
        words.add("?");
        dropRepeat(words, 1);
      } else if (token.kind != MINUS || !isSign(words, tokens.get(i + 1))) {
        words.add(token.image);
        if (token.kind == RPAREN) {
          dropRepeat(words, 3);
        }
      }
    }
    return String.join(" ", words);
  }

  private static boolean isSign(List<String> words, Lexeme next) {
    return next.isConstant()
        && !words.isEmpty()
        && BEFORE_SIGN.contains(words.get(words.size() - 1));
  }

  /** Drops the last words if they repeat those before a comma. */
  private static void dropRepeat(List<String> words, int length) {
    int comma = words.size() - length - 1;
    if (comma >= length
        && words.get(comma).equals(",")
        && words.subList(comma - length, comma).equals(words.subList(comma + 1, words.size()))) {
      words.subList(comma, words.size()).clear();
    }
  }
}
