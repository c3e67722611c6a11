package io.lakegate.sql.regex;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.regex.Node.Anchor;
import io.lakegate.sql.regex.Node.Preference;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's advanced regular expressions. */
final class RegexParser {
  private static final int MAX_COUNT = 255;
  private static final int MAX_DEPTH = 100;
  private static final String BAD_ESCAPE = "invalid escape \\ sequence";
  private static final String BAD_OPERAND = "quantifier operand invalid";
  private static final String BAD_RANGE = "invalid character range";

  private final String pattern;
  private final Options options;
  private final BitSet closed = new BitSet();
  private int at;
  private int groups;
  private int depth;
  private int looks;

  RegexParser(String pattern, Options options) {
    this.pattern = pattern;
    this.options = options;
  }

  int groups() {
    return groups;
  }

  Node read() {
    prefixes();
    if (options.literal) {
      return new Node.Sequence(pattern.substring(at).codePoints().mapToObj(this::symbol).toList());
    }
    Node root = choice();
    if (at < pattern.length()) {
      throw invalid("parentheses () not balanced");
    }
    return root;
  }

  private void prefixes() {
    options.literal = options.literal || take("***=");
    if (options.literal) {
      return;
    }
    take("***:");
    if (pattern.startsWith("(?", at) && Character.isLetter(peek(2))) {
      at += 2;
      while (!take(")")) {
        if (!options.set(peek(0))) {
          throw invalid("invalid embedded option");
        }
        at++;
      }
    }
  }

  private int peek(int ahead) {
    return at + ahead < pattern.length() ? pattern.codePointAt(at + ahead) : -1;
  }

  private int next(String ifNone) {
    int point = peek(0);
    if (point < 0) {
      throw invalid(ifNone);
    }
    at += Character.charCount(point);
    return point;
  }

  private boolean take(String text) {
    boolean found = pattern.startsWith(text, at);
    at += found ? text.length() : 0;
    return found;
  }

  private void skipIgnored() {
    while (true) {
      if (take("(?#") || (options.ignoresSpace && take("#"))) {
        boolean enclosed = pattern.startsWith("(?#", at - 3);
        int end = pattern.indexOf(enclosed ? ')' : '\n', at);
        at = end < 0 ? pattern.length() : end + 1;
      } else if (options.ignoresSpace && Character.isWhitespace(peek(0))) {
        at++;
      } else {
        return;
      }
    }
  }

  private Node choice() {
    if (++depth > MAX_DEPTH) {
      throw invalid("regular expression is too complex");
    }
    List<Node> branches = new ArrayList<>();
    do {
      List<Node> parts = new ArrayList<>();
      for (skipIgnored(); peek(0) >= 0 && peek(0) != '|' && peek(0) != ')'; skipIgnored()) {
        Node constraint = constraint();
        parts.add(constraint != null ? constraint : quantified(atom()));
      }
      branches.add(new Node.Sequence(parts));
    } while (take("|"));
    depth--;
    return branches.size() == 1 ? branches.get(0) : new Node.Choice(branches);
  }

  private Node enclosed() {
    Node body = choice();
    next("parentheses () not balanced");
    return body;
  }

  private @Nullable Node constraint() {
    if (take("^")) {
      return options.anchorsAtLines ? Anchor.LINE_START : Anchor.TEXT_START;
    } else if (take("$")) {
      return options.anchorsAtLines ? Anchor.LINE_END : Anchor.TEXT_END;
    } else if (take("\\A")) {
      return Anchor.TEXT_START;
    } else if (take("\\Z")) {
      return Anchor.TEXT_END;
    } else if (take("\\m") || take("[[:<:]]")) {
      return Anchor.WORD_START;
    } else if (take("\\M") || take("[[:>:]]")) {
      return Anchor.WORD_END;
    } else if (take("\\y")) {
      return Anchor.WORD_EDGE;
    } else if (take("\\Y")) {
      return Anchor.NO_WORD_EDGE;
    }
    for (String opening : List.of("(?=", "(?!", "(?<=", "(?<!")) {
      if (take(opening)) {
        looks++;
        Node body = enclosed();
        looks--;
        return new Node.Look(body, opening.length() == 3, opening.endsWith("!"));
      }
    }
    return null;
  }

  private Node atom() {
    if (take("(?:") || (looks > 0 && peek(1) != '?' && take("("))) {
      return enclosed();
    }
    if (atQuantifier() || pattern.startsWith("(?", at)) {
      throw invalid(BAD_OPERAND);
    }
    int point = next(BAD_ESCAPE);
    switch (point) {
      case '(' -> {
        int number = ++groups;
        Node group = new Node.Group(number, enclosed());
        closed.set(number);
        return group;
      }
      case '[' -> {
        return new Node.Symbol(brackets());
      }
      case '.' -> {
        return new Node.Symbol(allBut(CharacterSet.NONE));
      }
      case '\\' -> {
        return shorthand()
            .<Node>map(Node.Symbol::new)
            .or(this::backReference)
            .orElseGet(() -> symbol(escapedCharacter()));
      }
      default -> {
        return symbol(point);
      }
    }
  }

  private Node symbol(int point) {
    return new Node.Symbol(cased(CharacterSet.of(point)));
  }

  private CharacterSet cased(CharacterSet set) {
    return options.anyCase ? set.inAnyCase() : set;
  }

  private CharacterSet allBut(CharacterSet set) {
    return set.complement()
        .without(options.stopsAtLines ? CharacterSet.of('\n') : CharacterSet.NONE);
  }

  private boolean atQuantifier() {
    return "*+?".indexOf(peek(0)) >= 0 || (peek(0) == '{' && isDigit(peek(1), 10));
  }

  private Node quantified(Node atom) {
    skipIgnored();
    if (!atQuantifier()) {
      return atom;
    }
    int mark = next(BAD_OPERAND);
    int min = mark == '{' ? number(10, 1, 9) : mark == '+' ? 1 : 0;
    int max = mark == '?' ? 1 : Node.Repeat.UNBOUNDED;
    boolean fixed = mark == '{' && !take(",");
    if (mark == '{') {
      max = fixed ? min : isDigit(peek(0), 10) ? number(10, 1, 9) : max;
      if (next("braces {} not balanced") != '}'
          || min > Math.min(max, MAX_COUNT)
          || (max > MAX_COUNT && max != Node.Repeat.UNBOUNDED)) {
        throw invalid("invalid repetition count(s)");
      }
    }
    Preference preference = take("?") ? Preference.SHORTEST : Preference.LONGEST;
    return max == 0
        ? new Node.Sequence(List.of())
        : new Node.Repeat(atom, min, max, fixed ? Preference.NONE : preference);
  }

  private static boolean isDigit(int point, int radix) {
    return point < 0x80 && Character.digit(point, radix) >= 0;
  }

  private int number(int radix, int fewest, int most) {
    int start = at;
    long value = 0;
    while (at - start < most && isDigit(peek(0), radix)) {
      value = Math.min(value * radix + Character.digit(pattern.charAt(at++), radix), 1L << 31);
    }
    if (at - start < fewest || value >= Integer.MAX_VALUE) {
      throw invalid(BAD_ESCAPE);
    }
    return (int) value;
  }

  /** After a backslash: a class such as {@code d} or {@code W}. */
  private Optional<CharacterSet> shorthand() {
    int index = "dswDSW".indexOf(peek(0));
    if (index < 0) {
      return Optional.empty();
    }
    at++;
    return CharacterSet.named(List.of("digit", "space", "word").get(index % 3))
        .map(set -> index < 3 ? set : set.complement());
  }

  /** After a backslash. Several digits that number no group are an octal character. */
  private Optional<Node> backReference() {
    int start = at;
    if (peek(0) == '0' || !isDigit(peek(0), 10)) {
      return Optional.empty();
    }
    int number = number(10, 1, 9);
    if (at - start > 1 && number > groups) {
      at = start;
      return Optional.empty();
    }
    if (looks > 0 || !closed.get(number)) {
      throw invalid("invalid backreference number");
    }
    return Optional.of(new Node.BackReference(number));
  }

  private int escapedCharacter() {
    if (isDigit(peek(0), 8)) {
      return number(8, 1, peek(0) < '4' ? 3 : 2);
    }
    int point = next(BAD_ESCAPE);
    int control = "abBefnrtv".indexOf(point);
    if (control >= 0) {
      return "\007\b\\\033\f\n\r\t\013".charAt(control);
    }
    return switch (point) {
      case 'c' -> next(BAD_ESCAPE) & 0x1f;
      case 'u' -> number(16, 4, 4);
      case 'U' -> number(16, 8, 8);
      case 'x' -> number(16, 1, MAX_COUNT);
      default -> {
        if (point < 0x80 && Character.isLetterOrDigit(point)) {
          throw invalid(BAD_ESCAPE);
        }
        yield point;
      }
    };
  }

  private CharacterSet brackets() {
    boolean negated = take("^");
    List<CharacterSet> members = new ArrayList<>();
    while (members.isEmpty() || !take("]")) {
      Optional<CharacterSet> named = namedMember();
      if (named.isPresent()) {
        members.add(named.get());
      } else {
        int first = member();
        boolean range = atRangeMark() && take("-");
        if (range && namedMember().isPresent()) {
          throw invalid(BAD_RANGE);
        }
        int last = range ? member() : first;
        if (last < first) {
          throw invalid(BAD_RANGE);
        }
        members.add(cased(CharacterSet.range(first, last)));
      }
      if (atRangeMark()) {
        throw invalid(BAD_RANGE);
      }
    }
    return negated ? allBut(CharacterSet.union(members)) : CharacterSet.union(members);
  }

  private boolean atRangeMark() {
    return peek(0) == '-' && peek(1) != ']';
  }

  private Optional<CharacterSet> namedMember() {
    if (take("[:")) {
      String name = upTo(":]");
      boolean anyLetter = options.anyCase && (name.equals("upper") || name.equals("lower"));
      return Optional.of(
          CharacterSet.named(anyLetter ? "alpha" : name)
              .filter(set -> !name.startsWith(" "))
              .orElseThrow(() -> invalid("invalid character class")));
    }
    return peek(0) == '\\' && "dswDSW".indexOf(peek(1)) >= 0 && take("\\")
        ? shorthand()
        : Optional.empty();
  }

  private int member() {
    if (take("[.") || take("[=")) {
      String element = upTo(pattern.charAt(at - 1) + "]");
      if (element.codePointCount(0, element.length()) != 1) {
        throw Errors.unsupported("named characters are not supported in regular expressions");
      }
      return element.codePointAt(0);
    }
    int point = next("brackets [] not balanced");
    if (point == '\\' && backReference().isPresent()) {
      throw invalid(BAD_ESCAPE);
    }
    return point == '\\' ? escapedCharacter() : point;
  }

  private String upTo(String closing) {
    int end = pattern.indexOf(closing, at);
    if (end < 0) {
      throw invalid("brackets [] not balanced");
    }
    String text = pattern.substring(at, end);
    at = end + closing.length();
    return text;
  }

  static GatewayException invalid(String why) {
    return new GatewayException(
        ErrorCode.INVALID_REGULAR_EXPRESSION, "invalid regular expression: " + why);
  }
}
