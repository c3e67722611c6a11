package io.lakegate.sql.foreign;

import io.lakegate.sql.foreign.Node.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text to nested {@link Node}s. */
final class Tokens {
  private static final int MAX_DEPTH = 200;
  private static final Map<String, String> CLOSERS =
      Map.of("(", ")", "[", "]", "{", "}", "case", "end");

  /** The suffixes are Spark's, as in {@code 10L}. */
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)((?:\\d[\\d_]*+\\.?+\\d*+|\\.\\d++)(?:e[-+]?\\d++)?+)(?:bd|[lsydf])?+(?!\\w)");

  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_$]*+");
  private static final Pattern SYMBOL = Pattern.compile("(?s)<=>|<>|[<>!=]=|[-=]>|::|\\|\\||.");
  private static final Pattern IGNORED =
      Pattern.compile("(?s)[\\s\\p{Z}\\uFEFF]++|(?:--|//)[^\\r\\n]*+|/\\*.*?(?:\\*/|\\z)");

  private final String sql;
  private final Dialect dialect;
  private final Matcher matcher;
  private final Deque<Node> open = new ArrayDeque<>();
  private int position;

  private Tokens(String sql, Dialect dialect) {
    this.sql = sql;
    this.dialect = dialect;
    this.matcher = IGNORED.matcher(sql);
    open.push(new Node(Kind.GROUP, "", new ArrayList<>()));
  }

  static List<Node> of(String sql, Dialect dialect) {
    Tokens tokens = new Tokens(sql, dialect);
    while (tokens.position < sql.length()) {
      tokens.next();
    }
    if (tokens.open.size() > 1) {
      throw unclosed("a bracket");
    }
    return tokens.siblings();
  }

  private void next() {
    char first = sql.charAt(position);
    if (takes(IGNORED)) {
      return;
    }
    Node last = Node.at(siblings(), siblings().size() - 1);
    if (first == '\'' || (first == '"' && dialect == Dialect.SPARK)) {
      add(Kind.STRING, quoted(first, dialect != Dialect.TRINO));
    } else if (first == '"' || first == '`') {
      add(Kind.NAME, quoted(first, false));
    } else if (sql.startsWith("$$", position)) {
      int end = sql.indexOf("$$", position + 2);
      if (end < 0) {
        throw unclosed("a quote");
      }
      add(Kind.STRING, sql.substring(position + 2, end));
      position = end + 2;
    } else if (!last.is(".") && takes(NUMBER)) {
      add(Kind.NUMBER, matcher.group(1).replace("_", ""));
    } else if (takes(WORD)) {
      boolean neverKeyword = last.is(".") || last.is(":");
      token(neverKeyword ? Kind.NAME : Kind.WORD, matcher.group().toLowerCase(Locale.ROOT));
    } else if (takes(SYMBOL)) {
      if (last.is(".") && first == '.') {
        add(Kind.NAME, "");
      }
      token(Kind.SYMBOL, matcher.group());
    }
  }

  private void token(Kind kind, String text) {
    if (kind == Kind.NAME) {
      add(kind, text);
    } else if (CLOSERS.containsKey(text)) {
      Node group = new Node(Kind.GROUP, text, new ArrayList<>());
      siblings().add(group);
      open.push(group);
      if (open.size() > MAX_DEPTH) {
        throw new UnreadableSql("its brackets are nested more than " + MAX_DEPTH + " deep");
      }
    } else if (text.equals(CLOSERS.get(open.getFirst().text()))) {
      open.pop();
    } else if (kind == Kind.SYMBOL && CLOSERS.containsValue(text)) {
      throw new UnreadableSql("its brackets do not match");
    } else {
      add(kind, text);
    }
  }

  private String quoted(char quote, boolean backslashes) {
    StringBuilder text = new StringBuilder();
    for (position++; position < sql.length(); position++) {
      char each = sql.charAt(position);
      boolean more = position + 1 < sql.length();
      if (backslashes && each == '\\' && more) {
        text.append(escaped(sql.charAt(++position)));
      } else if (each != quote) {
        text.append(each);
      } else if (more && sql.charAt(position + 1) == quote) {
        text.append(sql.charAt(++position));
      } else {
        position++;
        return text.toString();
      }
    }
    throw unclosed("a quote");
  }

  private static char escaped(char letter) {
    return switch (letter) {
      case 'n' -> '\n';
      case 'r' -> '\r';
      case 't' -> '\t';
      default -> letter;
    };
  }

  private boolean takes(Pattern pattern) {
    boolean found = matcher.usePattern(pattern).region(position, sql.length()).lookingAt();
    position = found ? matcher.end() : position;
    return found;
  }

  private void add(Kind kind, String text) {
    siblings().add(new Node(kind, text));
  }

  private List<Node> siblings() {
    return open.getFirst().children();
  }

  private static UnreadableSql unclosed(String what) {
    return new UnreadableSql(what + " is never closed: the text is cut off, or of another dialect");
  }
}
