package io.lakegate.server.conformance;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes random, well-typed queries from the forms in {@code grammar.txt}. */
final class QueryGenerator {
  private static final Pattern LINE = Pattern.compile("(\\w+) ([=:]) (.*)");
  private static final Pattern HOLE = Pattern.compile("<([a-z_]+)>");

  private final Map<String, List<String>> leaves = new HashMap<>();
  private final Map<String, List<String>> nested = new HashMap<>();
  private final Random random;

  QueryGenerator(long seed) {
    random = new Random(seed);
    Resources.text("grammar.txt")
        .lines()
        .map(LINE::matcher)
        .filter(Matcher::matches)
        .forEach(
            line ->
                (line.group(2).equals("=") ? leaves : nested)
                    .computeIfAbsent(line.group(1), kind -> new ArrayList<>())
                    .addAll(List.of(line.group(3).split(" \\| "))));
  }

  String next() {
    return expand("query", 1 + random.nextInt(3));
  }

  private String expand(String kind, int depth) {
    boolean nests = depth > 0 && nested.containsKey(kind) && random.nextInt(6) > 0;
    List<String> forms = (nests ? nested : leaves).get(kind);
    // A leaf's first form is a column, which is favoured so that the engine, not the gateway,
    // computes.
    boolean column =
        !nests && nested.containsKey(kind) && !kind.equals("skip") && random.nextBoolean();
    String form = forms.get(column ? 0 : random.nextInt(forms.size()));
    return HOLE.matcher(form)
        .replaceAll(
            hole -> Matcher.quoteReplacement(expand(hole.group(1), nests ? depth - 1 : depth)));
  }
}
