package io.lakegate.loadtest.differential;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The forms that random queries are made of.
 *
 * <p>A line gives a kind, then ways to write it, with {@code " | "} between them. {@code <kind>}
 * stands for any of that kind's forms. Lines with {@code =} have leaves, and those with {@code :}
 * forms that nest. A line that starts with {@code #} is a comment.
 */
public final class Grammar {
  private static final Pattern LINE = Pattern.compile("([a-z_]+) ([=:]) (.*)");

  private final Map<String, List<String>> leaves = new HashMap<>();
  private final Map<String, List<String>> nested = new HashMap<>();

  public Grammar(String text) {
    for (String line : text.lines().filter(each -> !each.matches("(#.*)?")).toList()) {
      Matcher parts = LINE.matcher(line);
      if (!parts.matches()) {
        throw new IllegalArgumentException("not a line of a grammar: " + line);
      }
      (parts.group(2).equals("=") ? leaves : nested)
          .computeIfAbsent(parts.group(1), kind -> new ArrayList<>())
          .addAll(List.of(parts.group(3).split(" \\| ")));
    }
  }

  public Derivation draw(String kind, Random random) {
    return draw(kind, 1 + random.nextInt(3), random);
  }

  private Derivation draw(String kind, int depth, Random random) {
    List<String> deeper = nested.get(kind);
    if (deeper != null && depth > 0 && random.nextInt(6) > 0) {
      String form = deeper.get(random.nextInt(deeper.size()));
      return fill(kind, form, hole -> draw(hole, depth - 1, random));
    }
    // A value's first leaf is a column, which is favoured so that the engine computes, and not the
    // gateway.
    List<String> forms = leavesOf(kind);
    int choice = deeper != null && random.nextBoolean() ? 0 : random.nextInt(forms.size());
    return fill(kind, forms.get(choice), hole -> draw(hole, depth, random));
  }

  /** Makes a derivation shorter, a part at a time, for as long as the test holds for it. */
  Derivation shrink(Derivation whole, Predicate<Derivation> test) {
    Derivation smallest = whole;
    for (Derivation before = null; !smallest.equals(before); ) {
      before = smallest;
      smallest = shrinkOnce(smallest, test);
    }
    return smallest;
  }

  private Derivation shrinkOnce(Derivation node, Predicate<Derivation> test) {
    Derivation kept =
        Stream.concat(
                Stream.of(plainest(node.kind())),
                node.descendants().filter(each -> each.kind().equals(node.kind())))
            .filter(each -> each.sql().length() < node.sql().length())
            .distinct()
            .filter(test)
            .findFirst()
            .orElse(node);
    for (int index : IntStream.range(0, kept.parts().size()).toArray()) {
      Derivation around = kept;
      kept =
          kept.with(
              index,
              shrinkOnce(kept.parts().get(index), part -> test.test(around.with(index, part))));
    }
    return kept;
  }

  private Derivation plainest(String kind) {
    return fill(kind, leavesOf(kind).get(0), this::plainest);
  }

  private List<String> leavesOf(String kind) {
    List<String> forms = leaves.get(kind);
    if (forms == null) {
      throw new IllegalArgumentException("the grammar has no leaf of the kind " + kind);
    }
    return forms;
  }

  private static Derivation fill(String kind, String form, Function<String, Derivation> filler) {
    return new Derivation(
        kind,
        form,
        Derivation.HOLE.matcher(form).results().map(hole -> filler.apply(hole.group(1))).toList());
  }
}
