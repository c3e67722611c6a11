package io.lakegate.sql.foreign;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * A token, or a bracketed run of them.
 *
 * @param text a word in lower case, a name or a string without its quotes, or the opening bracket
 */
record Node(Kind kind, String text, List<Node> children) {
  /** What lies beyond either end of a list. */
  static final Node NONE = new Node(Kind.SYMBOL, "");

  enum Kind {
    WORD,
    /** Quoted, or after a dot, and so never a keyword. */
    NAME,
    STRING,
    NUMBER,
    SYMBOL,
    /** {@code CASE} and {@code END} count as brackets. */
    GROUP
  }

  Node(Kind kind, String text) {
    this(kind, text, List.of());
  }

  static Node word(String text) {
    return new Node(Kind.WORD, text);
  }

  /** Whether this is that keyword or symbol. */
  boolean is(String expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equals(expected);
  }

  boolean isAny(Set<String> expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && expected.contains(text);
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.NAME;
  }

  boolean isParentheses() {
    return kind == Kind.GROUP && text.equals("(");
  }

  String folded() {
    return text.toLowerCase(Locale.ROOT);
  }

  static Node at(List<Node> nodes, int index) {
    return index >= 0 && index < nodes.size() ? nodes.get(index) : NONE;
  }

  static List<Node> skip(List<Node> nodes, int index) {
    return nodes.subList(Math.min(index, nodes.size()), nodes.size());
  }

  /** The first index that matches, or the size. */
  static int find(List<Node> nodes, IntPredicate matches) {
    int index = 0;
    while (index < nodes.size() && !matches.test(index)) {
      index++;
    }
    return index;
  }

  static int find(List<Node> nodes, String keyword) {
    return find(nodes, index -> nodes.get(index).is(keyword));
  }

  /** The runs between the matching indexes, which are asked for in order. */
  static List<List<Node>> split(List<Node> nodes, IntPredicate separates) {
    List<List<Node>> parts = new ArrayList<>();
    int start = 0;
    for (int index = 0; index < nodes.size(); index++) {
      if (separates.test(index)) {
        parts.add(nodes.subList(start, index));
        start = index + 1;
      }
    }
    if (!nodes.isEmpty()) {
      parts.add(skip(nodes, start));
    }
    return parts;
  }

  static List<List<Node>> split(List<Node> nodes, String separator) {
    return split(nodes, index -> nodes.get(index).is(separator));
  }

  /** The parts of the dotted name at the start; of {@code db..t}, the middle one is empty. */
  static List<String> path(List<Node> nodes) {
    List<String> parts = new ArrayList<>();
    for (int index = 0; at(nodes, index).isName(); index += 2) {
      parts.add(nodes.get(index).text());
      if (!at(nodes, index + 1).is(".")) {
        break;
      }
    }
    return parts;
  }

  /** How many nodes such a name takes. */
  static int length(List<String> path) {
    return Math.max(0, 2 * path.size() - 1);
  }
}
