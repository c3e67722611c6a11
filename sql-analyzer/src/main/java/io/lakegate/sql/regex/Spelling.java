package io.lakegate.sql.regex;

import static java.util.stream.Collectors.joining;

import io.lakegate.sql.regex.Node.Anchor;
import java.util.Optional;

/** A library of regular expressions that an engine has. */
public enum Spelling {
  /** DuckDB's. It takes only ASCII letters for parts of words. */
  RE2,
  /** Trino's. */
  JONI;

  /** In ranges of characters, with each counted repeat written out. */
  private static final long MAX_SIZE = 20_000;

  /** RE2's bound on counts within counts. */
  private static final long MAX_ROUNDS = 1000;

  /** Empty if the library has no such pattern. */
  Optional<String> of(Node root) {
    return can(root, 1) && size(root) <= MAX_SIZE
        ? Optional.of("(?s)" + spelt(root))
        : Optional.empty();
  }

  private static long rounds(Node node) {
    return node instanceof Node.Repeat repeat
        ? Math.max(1, repeat.max() == Node.Repeat.UNBOUNDED ? repeat.min() : repeat.max())
        : 1;
  }

  private long size(Node node) {
    if (node instanceof Node.Symbol symbol) {
      return symbol.set().size();
    }
    return (this == RE2 ? rounds(node) : 1) * node.parts().stream().mapToLong(this::size).sum();
  }

  private boolean can(Node node, long outerRounds) {
    if (node instanceof Node.Look look) {
      return this == JONI
          && can(look.body(), outerRounds)
          && (look.ahead()
              || (look.body() instanceof Node.Sequence body
                  && body.parts().stream().allMatch(Node.Symbol.class::isInstance)));
    }
    for (int i = 0; this == RE2 && i < node.parts().size(); i++) {
      // RE2 has only the edge of a word. The letter beside it must tell which edge it is.
      Node part = node.parts().get(i);
      if ((part == Anchor.WORD_START && !isInWord(node, i + 1, true))
          || (part == Anchor.WORD_END && !isInWord(node, i - 1, false))) {
        return false;
      }
    }
    long all = outerRounds * rounds(node);
    // Joni gives up on a repeat at its first empty round.
    return !(node instanceof Node.BackReference)
        && !(this == JONI && node instanceof Node.Repeat repeat && repeat.body().mayBeEmpty())
        && all <= MAX_ROUNDS
        && node.parts().stream().allMatch(part -> can(part, all));
  }

  private static boolean isInWord(Node parent, int index, boolean atStart) {
    if (index < 0 || index >= parent.parts().size() || parent.parts().get(index).mayBeEmpty()) {
      return false;
    }
    Node node = parent.parts().get(index);
    if (node instanceof Node.Symbol symbol) {
      return symbol.set().without(word()).size() == 0;
    }
    boolean all = true;
    for (int i = 0; i < node.parts().size(); i++) {
      boolean outermost =
          node instanceof Node.Choice || i == (atStart ? 0 : node.parts().size() - 1);
      all &= !outermost || isInWord(node, i, atStart);
    }
    return all;
  }

  private static CharacterSet word() {
    return CharacterSet.named("word").orElseThrow();
  }

  private String spelt(Node node) {
    if (node instanceof Node.Symbol symbol) {
      return symbol.set().spelt();
    } else if (node instanceof Anchor anchor) {
      return anchor(anchor);
    } else if (node instanceof Node.Repeat repeat) {
      return (repeat.body() instanceof Node.Sequence
              ? "(?:" + spelt(repeat.body()) + ")"
              : spelt(repeat.body()))
          + count(repeat)
          + (repeat.own() == Node.Preference.SHORTEST ? "?" : "");
    } else if (node instanceof Node.Look look) {
      return (look.ahead() ? "(?" : "(?<")
          + (look.negated() ? "!" : "=")
          + spelt(look.body())
          + ")";
    } else if (node instanceof Node.Choice) {
      return node.parts().stream().map(this::spelt).collect(joining("|", "(?:", ")"));
    }
    String parts = node.parts().stream().map(this::spelt).collect(joining());
    return node instanceof Node.Group ? "(" + parts + ")" : parts;
  }

  private static String count(Node.Repeat repeat) {
    if (repeat.max() == Node.Repeat.UNBOUNDED) {
      return repeat.min() == 0 ? "*" : repeat.min() == 1 ? "+" : "{" + repeat.min() + ",}";
    }
    return "{" + repeat.min() + "," + repeat.max() + "}";
  }

  private String anchor(Anchor anchor) {
    if (this == RE2 && anchor.isAboutWords()) {
      return anchor == Anchor.NO_WORD_EDGE ? "\\B" : "\\b";
    }
    String spelling =
        switch (anchor) {
          case TEXT_START -> "^";
          case TEXT_END -> "\\z";
          case LINE_START -> this == RE2 ? "(?m:^)" : "(?<![^\\n])";
          case LINE_END -> this == RE2 ? "(?m:$)" : "(?![^\\n])";
          case WORD_START -> "(?<!W)(?=W)";
          case WORD_END -> "(?<=W)(?!W)";
          case WORD_EDGE -> "(?:(?<!W)(?=W)|(?<=W)(?!W))";
          case NO_WORD_EDGE -> "(?:(?<!W)(?!W)|(?<=W)(?=W))";
        };
    return anchor.isAboutWords() ? spelling.replace("W", word().spelt()) : spelling;
  }
}
