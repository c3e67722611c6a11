package io.lakegate.sql.foreign.lenient;

import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.generated.CommonConstants;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.sql.SqlNode;

/** One statement of another engine's history. */
public record LoggedStatement(List<Lexeme> tokens) {
  /** Fails with a syntax error if a quote is never closed. */
  public static List<LoggedStatement> split(
      String sql, boolean backslashes, boolean doubleQuotedStrings) {
    LenientLexer lexer = new LenientLexer(sql, backslashes, doubleQuotedStrings);
    List<LoggedStatement> statements = new ArrayList<>();
    while (lexer.hasMore()) {
      List<Lexeme> tokens = lexer.nextStatement();
      if (tokens.size() > 1) {
        statements.add(new LoggedStatement(tokens));
      }
    }
    return statements;
  }

  public String text() {
    return Lexeme.text(tokens.get(0), tokens.get(tokens.size() - 2));
  }

  /** Its words, symbols and quoted names in lower case, and a question mark for each constant. */
  public List<String> words() {
    return tokens.subList(0, tokens.size() - 1).stream()
        .map(
            token ->
                token.kind == CommonConstants.STRING_CONSTANT
                        || token.kind == CommonConstants.NUMBER_CONSTANT
                        || token.kind == CommonConstants.PARAMETER_MARKER
                    ? "?"
                    : token.image.toLowerCase(Locale.ROOT))
        .toList();
  }

  /** How deep its brackets go; -1 if they do not match. */
  public int nesting() {
    int depth = 0;
    int deepest = 0;
    for (int i = 0; i < tokens.size() && depth >= 0; i++) {
      depth += tokens.get(i).depthChange();
      deepest = Math.max(deepest, depth);
    }
    return depth == 0 ? deepest : -1;
  }

  /** The query that it reads rows with, or a call of {@link LenientNodes#EXECUTE}. */
  public SqlNode query() {
    LenientGrammar grammar = new LenientGrammar(() -> tokens.get(0));
    return grammar.parse(grammar::AnyStatement);
  }
}
