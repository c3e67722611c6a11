package io.lakegate.sql.regex;

import io.lakegate.sql.regex.Node.Preference;
import java.util.ArrayList;
import java.util.List;

/**
 * How PostgreSQL shares out a match among the groups. The match as a whole is chosen first. Then,
 * from left to right, each piece takes the longest or shortest text that lets the rest match.
 *
 * @param node what the text must match
 */
record Split(Kind kind, Node node, Preference preference, List<Split> pieces) {
  enum Kind {
    /** Has nothing to share out. */
    WHOLE,
    PAIR,
    CHOICE,
    GROUP,
    REPEAT,
    REFERENCE
  }

  static Split of(Node node) {
    if (!isIntricate(node)) {
      return of(Kind.WHOLE, node);
    } else if (node instanceof Node.Sequence) {
      return sequence(node.parts());
    } else if (node instanceof Node.Repeat repeat) {
      return repeat(repeat);
    }
    Kind kind =
        node instanceof Node.Choice
            ? Kind.CHOICE
            : node instanceof Node.Group ? Kind.GROUP : Kind.REFERENCE;
    return of(kind, node, node.parts().stream().map(Split::of).toArray(Split[]::new));
  }

  private static Split of(Kind kind, Node node, Split... pieces) {
    return new Split(kind, node, node.preference(), List.of(pieces));
  }

  private static boolean isIntricate(Node node) {
    return node.has(part -> part instanceof Node.Group || part instanceof Node.BackReference)
        || (node.prefers(Preference.LONGEST) && node.prefers(Preference.SHORTEST));
  }

  /** Plain parts that stand together and agree in their preference are one piece. */
  private static Split sequence(List<Node> parts) {
    List<Split> pieces = new ArrayList<>();
    int start = 0;
    Preference agreed = Preference.NONE;
    for (int i = 0; i < parts.size(); i++) {
      Preference own = parts.get(i).preference();
      if (isIntricate(parts.get(i))
          || (own != agreed && own != Preference.NONE && agreed != Preference.NONE)) {
        if (start < i) {
          pieces.add(of(Kind.WHOLE, new Node.Sequence(parts.subList(start, i))));
        }
        pieces.add(of(parts.get(i)));
        start = i + 1;
        agreed = Preference.NONE;
      } else if (own != Preference.NONE) {
        agreed = own;
      }
    }
    Split rest =
        start < parts.size()
            ? of(Kind.WHOLE, new Node.Sequence(parts.subList(start, parts.size())))
            : pieces.remove(pieces.size() - 1);
    for (int i = pieces.size() - 1; i >= 0; i--) {
      rest = pair(pieces.get(i), rest);
    }
    return rest;
  }

  private static Split pair(Split left, Split right) {
    return of(Kind.PAIR, new Node.Sequence(List.of(left.node, right.node)), left, right);
  }

  /** Only the last round sets the groups, so the rounds before it are one piece. */
  private static Split repeat(Node.Repeat repeat) {
    Split body = of(repeat.body());
    if (repeat.min() == 0 || repeat.has(Node.BackReference.class::isInstance)) {
      return of(Kind.REPEAT, repeat, body);
    }
    int most = repeat.max() == Node.Repeat.UNBOUNDED ? repeat.max() : repeat.max() - 1;
    Node before = new Node.Repeat(repeat.body(), repeat.min() - 1, most, repeat.own());
    return of(Kind.PAIR, repeat, of(Kind.WHOLE, before), body);
  }
}
