package io.lakegate.sql.regex;

import java.util.List;
import java.util.function.Predicate;

/** A part of a regular expression. */
sealed interface Node {
  /** Whether a part takes as much text as it can, or as little. */
  enum Preference {
    NONE,
    LONGEST,
    SHORTEST
  }

  default List<Node> parts() {
    return List.of();
  }

  /** That of the first part that has one. */
  default Preference preference() {
    return parts().stream()
        .map(Node::preference)
        .filter(preference -> preference != Preference.NONE)
        .findFirst()
        .orElse(Preference.NONE);
  }

  default boolean has(Predicate<Node> test) {
    return test.test(this) || parts().stream().anyMatch(part -> part.has(test));
  }

  default boolean prefers(Preference preference) {
    return has(part -> part.preference() == preference);
  }

  default boolean mayBeEmpty() {
    return parts().stream().allMatch(Node::mayBeEmpty);
  }

  /** One character. */
  record Symbol(CharacterSet set) implements Node {
    @Override
    public boolean mayBeEmpty() {
      return false;
    }
  }

  record Sequence(List<Node> parts) implements Node {}

  record Choice(List<Node> parts) implements Node {
    @Override
    public Preference preference() {
      return Preference.LONGEST;
    }

    @Override
    public boolean mayBeEmpty() {
      return parts.stream().anyMatch(Node::mayBeEmpty);
    }
  }

  /** A count such as {@code {3}} has no preference of its own. */
  record Repeat(Node body, int min, int max, Preference own) implements Node {
    static final int UNBOUNDED = Integer.MAX_VALUE;

    @Override
    public List<Node> parts() {
      return List.of(body);
    }

    @Override
    public Preference preference() {
      return own == Preference.NONE ? body.preference() : own;
    }

    @Override
    public boolean mayBeEmpty() {
      return min == 0 || body.mayBeEmpty();
    }
  }

  record Group(int number, Node body) implements Node {
    @Override
    public List<Node> parts() {
      return List.of(body);
    }
  }

  record BackReference(int number) implements Node {}

  /** Its body is no part of the match. */
  record Look(Node body, boolean ahead, boolean negated) implements Node {}

  enum Anchor implements Node {
    TEXT_START,
    TEXT_END,
    LINE_START,
    LINE_END,
    WORD_START,
    WORD_END,
    WORD_EDGE,
    NO_WORD_EDGE;

    boolean isAboutWords() {
      return compareTo(WORD_START) >= 0;
    }

    boolean holdsAt(int[] text, int at) {
      boolean before = isAboutWords() && at > 0 && CharacterSet.isWord(text[at - 1]);
      boolean after = isAboutWords() && at < text.length && CharacterSet.isWord(text[at]);
      return switch (this) {
        case TEXT_START -> at == 0;
        case TEXT_END -> at == text.length;
        case LINE_START -> at == 0 || text[at - 1] == '\n';
        case LINE_END -> at == text.length || text[at] == '\n';
        case WORD_START -> !before && after;
        case WORD_END -> before && !after;
        case WORD_EDGE -> before != after;
        case NO_WORD_EDGE -> before == after;
      };
    }
  }
}
