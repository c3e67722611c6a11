package io.lakegate.sql.regex;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** A set of code points. The named classes are those of the locale C.UTF-8. */
final class CharacterSet {
  private static final int END = Character.MAX_CODE_POINT + 1;
  static final CharacterSet NONE = new CharacterSet(new int[0]);
  static final CharacterSet ALL = NONE.complement();

  private static final Map<String, IntPredicate> CLASSES =
      Map.ofEntries(
          Map.entry("alnum", CharacterSet::isAlphanumeric),
          Map.entry("alpha", c -> isAlphanumeric(c) && (c < '0' || c > '9')),
          Map.entry("ascii", c -> c < 0x80),
          Map.entry("blank", c -> c == ' ' || c == '\t'),
          Map.entry("cntrl", c -> Character.isISOControl(c)),
          Map.entry("digit", c -> c >= '0' && c <= '9'),
          Map.entry("graph", c -> isPrintable(c) && !isSpace(c)),
          Map.entry("lower", c -> Character.isLowerCase(c) || Character.toUpperCase(c) != c),
          Map.entry("print", CharacterSet::isPrintable),
          Map.entry("punct", c -> isPrintable(c) && !isSpace(c) && !isAlphanumeric(c)),
          Map.entry("space", CharacterSet::isSpace),
          Map.entry("upper", c -> Character.isUpperCase(c) || Character.toLowerCase(c) != c),
          Map.entry("word", CharacterSet::isWord),
          Map.entry("xdigit", c -> c < 0x80 && Character.digit(c, 16) >= 0),
          Map.entry(" letter", Character::isLetter));
  private static final Map<String, CharacterSet> NAMED = new ConcurrentHashMap<>();

  /** In rising order: where a range starts, where it stops, where the next starts, and so on. */
  private final int[] edges;

  private CharacterSet(int[] edges) {
    this.edges = edges;
  }

  static CharacterSet of(int point) {
    return range(point, point);
  }

  static CharacterSet range(int first, int last) {
    return first >= END ? NONE : new CharacterSet(new int[] {first, Math.min(last, END - 1) + 1});
  }

  static Optional<CharacterSet> named(String name) {
    return Optional.ofNullable(CLASSES.get(name))
        .map(test -> NAMED.computeIfAbsent(name, unused -> where(test, IntStream.range(0, END))));
  }

  /** The test's answer may change only at the candidates, which rise. */
  private static CharacterSet where(IntPredicate test, IntStream candidates) {
    boolean[] inside = {false};
    return new CharacterSet(
        IntStream.concat(candidates.filter(point -> point < END), IntStream.of(END))
            .filter(
                point -> {
                  boolean before = inside[0];
                  inside[0] = point < END && test.test(point);
                  return before != inside[0];
                })
            .toArray());
  }

  static CharacterSet union(List<CharacterSet> sets) {
    if (sets.size() < 2) {
      return sets.isEmpty() ? NONE : sets.get(0);
    }
    CharacterSet left = union(sets.subList(0, sets.size() / 2));
    CharacterSet right = union(sets.subList(sets.size() / 2, sets.size()));
    return where(point -> left.contains(point) || right.contains(point), left.edgesAnd(right));
  }

  private IntStream edgesAnd(CharacterSet other) {
    return IntStream.concat(Arrays.stream(edges), Arrays.stream(other.edges)).sorted();
  }

  CharacterSet complement() {
    return where(point -> !contains(point), IntStream.concat(IntStream.of(0), IntStream.of(edges)));
  }

  CharacterSet without(CharacterSet other) {
    return where(point -> contains(point) && !other.contains(point), edgesAnd(other));
  }

  boolean overlaps(CharacterSet other) {
    return edgesAnd(other).anyMatch(point -> contains(point) && other.contains(point));
  }

  boolean contains(int point) {
    int found = Arrays.binarySearch(edges, point);
    return (found >= 0 ? found : -found) % 2 == 0;
  }

  /** With the other case of each letter. */
  CharacterSet inAnyCase() {
    BitSet points = new BitSet();
    for (int i = 0; i < edges.length; i += 2) {
      // No script beyond the first two planes has cases.
      for (int point = edges[i]; point < Math.min(edges[i + 1], 0x20000); point++) {
        points.set(Character.toLowerCase(point));
        points.set(Character.toUpperCase(point));
      }
    }
    return union(
        List.of(this, where(points::get, points.stream().flatMap(c -> IntStream.of(c, c + 1)))));
  }

  static boolean isWord(int point) {
    return point == '_' || isAlphanumeric(point);
  }

  private static boolean isAlphanumeric(int point) {
    return Character.isAlphabetic(point) || Character.isDigit(point);
  }

  private static boolean isSpace(int point) {
    return Character.isWhitespace(point) && (point < 0x1c || point > 0x1f);
  }

  private static boolean isPrintable(int point) {
    return Character.isDefined(point)
        && !Character.isISOControl(point)
        && point != 0x2028
        && point != 0x2029;
  }

  /** Its ranges, which make an engine's program large. */
  int size() {
    return edges.length / 2;
  }

  /** In the syntax that RE2 and Joni share. */
  String spelt() {
    if (edges.length == 2 && edges[1] - edges[0] == 1) {
      return escaped(edges[0]);
    }
    CharacterSet others = complement();
    if (edges.length == 0 || others.edges.length == 0) {
      return edges.length == 0 ? "[^\\s\\S]" : ".";
    }
    return contains(END - 1) ? "[^" + others.members() + "]" : "[" + members() + "]";
  }

  private String members() {
    if (size() > 100) {
      CharacterSet letters = named(" letter").orElseThrow();
      if (letters.without(this).size() == 0) {
        return "\\p{L}" + without(letters).ranges();
      }
    }
    return ranges();
  }

  private String ranges() {
    StringBuilder out = new StringBuilder();
    for (int i = 0; i < edges.length; i += 2) {
      // Surrogates are in no text, and cannot stand in SQL.
      int first = isSurrogate(edges[i]) ? Character.MAX_SURROGATE + 1 : edges[i];
      int last = isSurrogate(edges[i + 1] - 1) ? Character.MIN_SURROGATE - 1 : edges[i + 1] - 1;
      out.append(first > last ? "" : escaped(first))
          .append(first < last ? "-" + escaped(last) : "");
    }
    return out.toString();
  }

  private static boolean isSurrogate(int point) {
    return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
  }

  private static String escaped(int point) {
    if (point < ' ' || point == 0x7f) {
      return "\\x%02X".formatted(point);
    }
    return ("\\.+*?()|[]{}^$-&".indexOf(point) >= 0 ? "\\" : "") + Character.toString(point);
  }
}
