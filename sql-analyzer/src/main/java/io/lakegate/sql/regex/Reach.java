package io.lakegate.sql.regex;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * Tells where in one text a part of a pattern can end, given where it may start, or the other way
 * round. It follows all ways at once, and so never backtracks. A back-reference stands for any
 * text.
 */
final class Reach {
  /** About a second's work. DuckDB cannot interrupt a call. */
  private static final long MAX_STEPS = 200_000_000;

  private final int[] text;
  private final IdentityHashMap<Node, BitSet> looks = new IdentityHashMap<>();
  private long steps;

  Reach(int[] text) {
    this.text = text;
  }

  void spend(long more) {
    steps += more;
    if (steps > MAX_STEPS) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED, "the regular expression takes too long on this text")
          .withHint("Do without back-references, or without repeats inside repeats.");
    }
  }

  /**
   * The lengths that a match can have, if it starts at one place and goes no further than another.
   */
  BitSet lengths(Node node, int from, int limit) {
    BitSet start = new BitSet();
    start.set(0);
    return new Walk(from, limit).through(node, start);
  }

  /** Where matches start, as distances from the end of the text. */
  BitSet starts(Node node) {
    return new Walk(text.length, 0).fromAnywhere(node);
  }

  private boolean holds(Node.Look look, int at) {
    BitSet found = looks.get(look);
    if (found == null) {
      found =
          look.ahead() ? starts(look.body()) : new Walk(0, text.length).fromAnywhere(look.body());
      looks.put(look, found);
    }
    return found.get(look.ahead() ? text.length - at : at) != look.negated();
  }

  /** Goes one way through the text. Its places are distances from where it began. */
  private final class Walk {
    private final int origin;
    private final int direction;
    private final int length;

    Walk(int origin, int limit) {
      this.origin = origin;
      this.direction = limit >= origin ? 1 : -1;
      this.length = Math.abs(limit - origin);
    }

    BitSet fromAnywhere(Node node) {
      BitSet all = new BitSet();
      all.set(0, length + 1);
      return through(node, all);
    }

    /** Changes neither the given places nor, later, those that it returns. */
    BitSet through(Node node, BitSet places) {
      spend(10 + places.length() / Long.SIZE);
      if (places.isEmpty()) {
        return places;
      } else if (node instanceof Node.Repeat repeat) {
        return repeated(repeat, places);
      } else if (node instanceof Node.Sequence || node instanceof Node.Group) {
        List<Node> parts = node.parts();
        BitSet reached = places;
        for (int i = 0; i < parts.size() && !reached.isEmpty(); i++) {
          reached = through(parts.get(direction > 0 ? i : parts.size() - 1 - i), reached);
        }
        return reached;
      }
      BitSet reached = new BitSet();
      if (node instanceof Node.Choice) {
        node.parts().forEach(part -> reached.or(through(part, places)));
      } else if (node instanceof Node.BackReference) {
        reached.set(places.nextSetBit(0), length + 1);
      } else {
        for (int place = places.nextSetBit(0); place >= 0; place = places.nextSetBit(place + 1)) {
          step(node, place, reached);
        }
      }
      return reached;
    }

    private void step(Node node, int place, BitSet reached) {
      steps++;
      int at = origin + direction * place;
      if (node instanceof Node.Symbol symbol) {
        if (passes(symbol, place)) {
          reached.set(place + 1);
        }
      } else if ((node instanceof Node.Look look && holds(look, at))
          || (node instanceof Node.Anchor anchor && anchor.holdsAt(text, at))) {
        reached.set(place);
      }
    }

    private boolean passes(Node.Symbol symbol, int place) {
      return place < length
          && symbol.set().contains(text[direction > 0 ? origin + place : origin - place - 1]);
    }

    private BitSet repeated(Node.Repeat repeat, BitSet places) {
      BitSet fresh = places;
      for (int count = 0; count < repeat.min(); count++) {
        fresh = through(repeat.body(), fresh);
      }
      BitSet reached = (BitSet) fresh.clone();
      if (repeat.max() == Node.Repeat.UNBOUNDED && repeat.body() instanceof Node.Symbol symbol) {
        for (int place = reached.nextSetBit(0); place >= 0; place = reached.nextSetBit(place + 1)) {
          step(symbol, place, reached);
        }
        return reached;
      }
      for (int count = repeat.min(); count < repeat.max() && !fresh.isEmpty(); count++) {
        fresh = (BitSet) through(repeat.body(), fresh).clone();
        fresh.andNot(reached);
        reached.or(fresh);
      }
      return reached;
    }
  }
}
