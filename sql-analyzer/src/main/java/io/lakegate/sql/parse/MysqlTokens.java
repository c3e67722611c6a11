package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.EOF;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.IDENTIFIER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.LPAREN;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.NUMBER_CONSTANT;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.PARAMETER_MARKER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.QUOTED_IDENTIFIER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.RPAREN;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.STRING_CONSTANT;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Introspection;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Walks the tokens of one statement in MySQL's dialect. */
final class MysqlTokens extends Tokens {
  private static final int MAX_DEPTH = 500;

  /** MySQL's reserved words, as far as they can follow or start an expression or a table. */
  private static final Set<String> RESERVED =
      Set.of(
          """
          all and as asc between binary both by case check collate column constraint create cross
          current_date current_time current_timestamp current_user default delete desc distinct
          distinctrow div drop dual else except exists false fetch for force foreign from fulltext
          group groups having ignore in index inner insert intersect interval into is join key lateral
          leading left like limit localtime localtimestamp lock mod natural not null on or order outer
          over partition primary range references regexp right rlike rows select set spatial
          straight_join table then to trailing true union unique update use using utc_date utc_time
          utc_timestamp values when where window with xor"""
              .split("\\s+"));

  private int depth;

  MysqlTokens(String sql, List<Lexeme> tokens) {
    super(sql, tokens);
  }

  /** The word or symbol so far ahead; empty for a constant or anything in quotes. */
  String word(int ahead) {
    int kind = peek(ahead).kind;
    boolean plain =
        kind >= 0
            && kind != STRING_CONSTANT
            && kind != QUOTED_IDENTIFIER
            && kind != NUMBER_CONSTANT
            && kind != PARAMETER_MARKER;
    return plain ? peek(ahead).image : "";
  }

  /** Whether these words come next, one after the other. */
  boolean is(String... sequence) {
    for (int i = 0; i < sequence.length; i++) {
      if (!word(i).equals(sequence[i])) {
        return false;
      }
    }
    return true;
  }

  boolean isAny(String... words) {
    return Arrays.asList(words).contains(word(0));
  }

  boolean skip(String... sequence) {
    boolean there = is(sequence);
    at += there ? sequence.length : 0;
    return there;
  }

  /** Skips whichever of the words comes next, and returns it; empty if none does. */
  String skipAny(String... words) {
    return isAny(words) ? next().image : "";
  }

  void expect(String... sequence) {
    for (String word : sequence) {
      if (!skip(word)) {
        throw syntaxError();
      }
    }
  }

  String next(int kind) {
    if (peek(0).kind != kind) {
      throw syntaxError();
    }
    return next().image;
  }

  /** A whole number of at most 18 digits. */
  long number() {
    if (!peek(0).written().matches("\\d{1,18}")) {
      throw syntaxError();
    }
    return Long.parseLong(next().image);
  }

  boolean atName() {
    return peek(0).kind == QUOTED_IDENTIFIER
        || (peek(0).kind == IDENTIFIER && !RESERVED.contains(peek(0).image));
  }

  boolean atString() {
    return peek(0).kind == STRING_CONSTANT;
  }

  String name() {
    if (!atName()) {
      throw syntaxError();
    }
    return label();
  }

  /** A name where any word will do, as after a dot. */
  String label() {
    return peek(0).kind == IDENTIFIER ? next().written() : next(QUOTED_IDENTIFIER);
  }

  String labelOrString() {
    return atString() ? next().image : label();
  }

  SqlIdentifier simpleName() {
    SqlParserPos position = position();
    return new SqlIdentifier(name(), position);
  }

  /** Names with dots between them, short of a final {@code .*}. */
  SqlIdentifier qualifiedName() {
    SqlParserPos position = position();
    List<String> parts = new ArrayList<>(List.of(word(1).equals(".") ? label() : name()));
    while (!is(".", "*") && skip(".")) {
      parts.add(label());
    }
    if (parts.size() > 1 && parts.get(0).equalsIgnoreCase(Introspection.INFORMATION_SCHEMA)) {
      parts.set(0, Introspection.INFORMATION_SCHEMA);
      parts.set(1, parts.get(1).toLowerCase(Locale.ROOT));
    }
    return new SqlIdentifier(parts, position);
  }

  <T> List<T> list(Supplier<T> item) {
    List<T> items = new ArrayList<>();
    do {
      items.add(item.get());
    } while (skip(","));
    return items;
  }

  <T> T parenthesized(Supplier<T> content) {
    expect("(");
    T result = nested(content);
    expect(")");
    return result;
  }

  SqlNodeList nameList() {
    SqlParserPos position = position();
    return new SqlNodeList(parenthesized(() -> list(this::simpleName)), position);
  }

  /** Keeps the parser's recursion within a worker's stack. */
  <T> T nested(Supplier<T> part) {
    if (++depth > 2 * MAX_DEPTH) {
      throw new GatewayException(
              ErrorCode.STATEMENT_TOO_COMPLEX, "the statement is nested too deeply")
          .withHint("Use fewer than " + MAX_DEPTH + " levels of parentheses.")
          .at(peek(0).beginColumn);
    }
    T result = part.get();
    depth--;
    return result;
  }

  /** Tells {@code ((select 1) union select 2)} from {@code ((select 1) + 2)}, so far ahead. */
  boolean startsQuery(int ahead) {
    int open = ahead;
    while (word(open).equals("(")) {
      open++;
    }
    if (!Set.of("select", "with", "table").contains(word(open))
        && !(word(open).equals("values") && word(open + 1).equals("row"))) {
      return false;
    }
    int level = open - ahead;
    int leading = level;
    for (int i = open; leading > 0 && peek(i).kind != EOF; i++) {
      level += peek(i).kind == LPAREN ? 1 : peek(i).kind == RPAREN ? -1 : 0;
      if (level < leading) {
        leading = level;
        if (peek(i + 1).kind != EOF
            && !Set.of(")", "union", "intersect", "except", "order", "limit")
                .contains(word(i + 1))) {
          return false;
        }
      }
    }
    return true;
  }

  SqlParserPos position() {
    return new SqlParserPos(1, peek(0).beginColumn);
  }

  /** The client's text from this token up to the last one read. */
  String textSince(Lexeme first) {
    return sql.substring(first.start(), tokens.get(at - 1).end());
  }

  GatewayException unsupported(String what) {
    return Errors.unsupported(what + " is not supported").at(peek(0).beginColumn);
  }
}
