package io.lakegate.sql.regex;

import io.lakegate.sql.regex.Node.Preference;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** Finds the matches of a pattern in one text, one after the other. Places count code points. */
public final class Search {
  private final Regex regex;
  private final int[] text;
  private final Reach reach;
  private final BitSet starts;

  /** The start and the end of each group, or -1. Group 0 is the whole match. */
  private final int[] bounds;

  private int from;

  Search(Regex regex, String subject, int from) {
    this.regex = regex;
    this.text = subject.codePoints().toArray();
    this.reach = new Reach(text);
    this.starts = reach.starts(regex.root());
    this.bounds = new int[2 * regex.groups() + 2];
    this.from = from;
  }

  /** Goes on to the next match, if there is one. */
  public boolean next() {
    for (int back = starts.previousSetBit(Math.max(-1, text.length - from));
        back >= 0;
        back = starts.previousSetBit(back - 1)) {
      int start = text.length - back;
      Cuts ends = new Cuts(regex.split(), start, text.length);
      while (ends.next()) {
        Arrays.fill(bounds, -1);
        if (shares(regex.split(), start, ends.at)) {
          bounds[0] = start;
          bounds[1] = ends.at;
          from = ends.at + (ends.at == start ? 1 : 0);
          return true;
        }
      }
    }
    return false;
  }

  /** The place where a group starts, or -1 if it took no part in the match. */
  public int start(int group) {
    return bounds[2 * group];
  }

  public int end(int group) {
    return bounds[2 * group + 1];
  }

  public @Nullable String group(int group) {
    return start(group) < 0 ? null : between(start(group), end(group));
  }

  public int length() {
    return text.length;
  }

  public String between(int start, int end) {
    return new String(text, start, end - start);
  }

  private boolean spans(Split piece, int start, int end) {
    return reach.lengths(piece.node(), start, end).get(end - start);
  }

  /** Sets the groups of a piece that spans this text. Only a back-reference can make it fail. */
  private boolean shares(Split split, int start, int end) {
    return switch (split.kind()) {
      case WHOLE -> true;
      case PAIR -> sharesPair(split, start, end);
      case CHOICE ->
          split.pieces().stream()
              .anyMatch(piece -> spans(piece, start, end) && sharesOrForgets(piece, start, end));
      case GROUP -> {
        int number = ((Node.Group) split.node()).number();
        bounds[2 * number] = start;
        bounds[2 * number + 1] = end;
        yield shares(split.pieces().get(0), start, end);
      }
      case REPEAT -> sharesRounds((Node.Repeat) split.node(), split.pieces().get(0), start, end);
      case REFERENCE -> repeats(((Node.BackReference) split.node()).number(), start, end);
    };
  }

  private boolean sharesOrForgets(Split split, int start, int end) {
    boolean shared = shares(split, start, end);
    if (!shared) {
      forget(split.node());
    }
    return shared;
  }

  private void forget(Node node) {
    reach.spend(1);
    if (node instanceof Node.Group group) {
      Arrays.fill(bounds, 2 * group.number(), 2 * group.number() + 2, -1);
    }
    node.parts().forEach(this::forget);
  }

  private boolean sharesPair(Split pair, int start, int end) {
    Split left = pair.pieces().get(0);
    Split right = pair.pieces().get(1);
    BitSet rests = reach.lengths(right.node(), end, start);
    Cuts middle = new Cuts(left, start, end);
    while (middle.next()) {
      if (rests.get(end - middle.at)) {
        if (shares(left, start, middle.at) && shares(right, middle.at, end)) {
          return true;
        }
        forget(pair.node());
      }
    }
    return false;
  }

  /** Each round takes what its own preference says, and is empty only to make up the count. */
  private boolean sharesRounds(Node.Repeat repeat, Split body, int start, int end) {
    if (repeat.body() instanceof Node.BackReference reference && start(reference.number()) < 0) {
      return false;
    }
    if (start == end) {
      boolean idle = repeat.min() == 0;
      return (idle && body.preference() == Preference.SHORTEST)
          || (spans(body, start, end) && sharesOrForgets(body, start, end))
          || idle;
    }
    BitSet rests =
        reach.lengths(new Node.Repeat(body.node(), 0, repeat.max(), repeat.own()), end, start);
    Deque<Cuts> rounds = new ArrayDeque<>();
    rounds.push(new Cuts(body, start, end));
    while (!rounds.isEmpty()) {
      Cuts round = rounds.element();
      if (!round.next()) {
        rounds.pop();
      } else if (rests.get(end - round.at)
          && (round.at > round.start || repeat.min() - rounds.size() >= end - round.at)) {
        forget(body.node());
        if (shares(body, round.start, round.at)) {
          if (round.at == end && rounds.size() >= repeat.min()) {
            return true;
          } else if (rounds.size() < repeat.max()) {
            rounds.push(new Cuts(body, round.at, end));
          }
        }
      }
    }
    return false;
  }

  private boolean repeats(int group, int start, int end) {
    if (start(group) < 0 || end(group) - start(group) != end - start) {
      return false;
    }
    reach.spend(end - start);
    String before = between(start(group), end(group));
    return regex.anyCase()
        ? before.equalsIgnoreCase(between(start, end))
        : before.equals(between(start, end));
  }

  /** The places where a piece can end, in the order of its preference. */
  private final class Cuts {
    private final BitSet lengths;
    private final boolean shortest;
    private final int start;
    private int at;

    Cuts(Split piece, int start, int limit) {
      this.lengths = reach.lengths(piece.node(), start, limit);
      this.shortest = piece.preference() == Preference.SHORTEST;
      this.start = start;
      this.at = start + (shortest ? -1 : lengths.length());
    }

    boolean next() {
      reach.spend(10);
      int length =
          shortest ? lengths.nextSetBit(at - start + 1) : lengths.previousSetBit(at - start - 1);
      at = start + length;
      return length >= 0;
    }
  }
}
