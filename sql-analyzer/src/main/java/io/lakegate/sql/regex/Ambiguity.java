package io.lakegate.sql.regex;

import io.lakegate.sql.regex.Node.Preference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The engines take the first match that they come upon, and PostgreSQL the longest or shortest.
 * This tells for which patterns these are sure to be the same, groups and all.
 */
final class Ambiguity {
  private static final int MAX_SYMBOLS = 2000;
  private static final int MAX_PAIRS = 100_000;

  private final List<CharacterSet> symbols = new ArrayList<>();

  /** For each symbol, those that can come next. */
  private final List<BitSet> followers = new ArrayList<>();

  private boolean doubtful;

  private record Ends(BitSet first, BitSet last) {}

  private record Pair(int one, int other) {}

  private Ambiguity() {}

  static boolean isHarmless(Node root) {
    if (isStraight(root) || hasOneWay(root)) {
      return true;
    }
    // With the end given, both take the pieces from left to right, each by its own preference.
    List<Node> parts = root.parts();
    return root instanceof Node.Sequence
        && parts.get(parts.size() - 1) == Node.Anchor.TEXT_END
        && !root.prefers(Preference.SHORTEST)
        && parts.stream().allMatch(part -> isStraight(part) || hasOneWay(part));
  }

  /**
   * Has only pieces of a fixed length, and runs of one set of characters that agree in their
   * preference. Of two matches, the furthest cut of each piece makes a match again.
   */
  private static boolean isStraight(Node node) {
    return hasOnlyRuns(node)
        && !node.has(part -> part instanceof Node.Repeat one && disagrees(node, one.preference()));
  }

  private static boolean disagrees(Node node, Preference preference) {
    return preference != Preference.NONE && preference != node.preference();
  }

  private static boolean hasOnlyRuns(Node node) {
    if (node instanceof Node.Repeat repeat) {
      return repeat.body() instanceof Node.Symbol;
    }
    return !(node instanceof Node.Choice) && node.parts().stream().allMatch(Ambiguity::hasOnlyRuns);
  }

  /** Is greedy, and wherever it can end, there is only one way to have come there or to go on. */
  private static boolean hasOneWay(Node node) {
    if (node.prefers(Preference.SHORTEST)) {
      return false;
    }
    Ambiguity automaton = new Ambiguity();
    Ends ends = automaton.add(node);
    return !automaton.doubtful && !automaton.hasRivals(ends);
  }

  private Ends add(Node node) {
    Ends ends = new Ends(new BitSet(), new BitSet());
    doubtful |= symbols.size() > MAX_SYMBOLS;
    if (doubtful) {
      return ends;
    } else if (node instanceof Node.Symbol symbol) {
      ends.first.set(symbols.size());
      ends.last.set(symbols.size());
      symbols.add(symbol.set());
      followers.add(new BitSet());
    } else if (node instanceof Node.Repeat repeat) {
      return repeated(repeat);
    } else if (node instanceof Node.Choice) {
      List<Node> parts = node.parts();
      doubtful |= parts.subList(0, parts.size() - 1).stream().anyMatch(Node::mayBeEmpty);
      for (Node part : parts) {
        Ends branch = add(part);
        ends.first.or(branch.first);
        ends.last.or(branch.last);
      }
    } else {
      boolean empty = true;
      for (Node part : node.parts()) {
        Ends next = add(part);
        link(ends.last, next.first);
        if (empty) {
          ends.first.or(next.first);
        }
        if (!part.mayBeEmpty()) {
          ends.last.clear();
          empty = false;
        }
        ends.last.or(next.last);
      }
    }
    return ends;
  }

  private Ends repeated(Node.Repeat repeat) {
    Node body = repeat.body();
    // Engines keep a group's text from an earlier round, and end the rounds as they come.
    doubtful |=
        body.mayBeEmpty()
            || (repeat.max() > 1
                && body.has(part -> part instanceof Node.Group && !part.equals(body)));
    if (repeat.min() > 1 && repeat.min() == repeat.max()) {
      return add(new Node.Sequence(Collections.nCopies(repeat.min(), body)));
    }
    Ends ends = add(body);
    if (repeat.max() > 1) {
      link(ends.last, ends.first);
    }
    return ends;
  }

  private void link(BitSet from, BitSet to) {
    from.stream()
        .forEach(
            symbol -> {
              doubtful |= followers.get(symbol).intersects(to);
              followers.get(symbol).or(to);
            });
  }

  /** Whether one text can lead to two symbols, of which one is last or which later meet. */
  private boolean hasRivals(Ends ends) {
    Set<Pair> seen = new HashSet<>();
    Deque<Pair> open = new ArrayDeque<>();
    followers.add(ends.first);
    for (int symbol = 0; symbol < followers.size(); symbol++) {
      open.add(new Pair(symbol, symbol));
    }
    int tried = 0;
    while (!open.isEmpty()) {
      Pair pair = open.remove();
      BitSet ones = followers.get(pair.one);
      BitSet others = followers.get(pair.other);
      tried += ones.cardinality() * others.cardinality();
      if (tried > MAX_PAIRS
          || (pair.one != pair.other
              && (ends.last.get(pair.one)
                  || ends.last.get(pair.other)
                  || ones.intersects(others)))) {
        return true;
      }
      ones.stream()
          .boxed()
          .flatMap(one -> others.stream().mapToObj(other -> new Pair(one, other)))
          .filter(next -> next.one != next.other && seen.add(next))
          .filter(next -> symbols.get(next.one).overlaps(symbols.get(next.other)))
          .forEach(open::add);
    }
    return false;
  }
}
