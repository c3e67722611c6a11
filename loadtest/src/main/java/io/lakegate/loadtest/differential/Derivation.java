package io.lakegate.loadtest.differential;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One form of a kind, with what fills each of its holes. */
public record Derivation(String kind, String form, List<Derivation> parts) {
  static final Pattern HOLE = Pattern.compile("<([a-z_]+)>");

  public String sql() {
    Iterator<Derivation> next = parts.iterator();
    return HOLE.matcher(form).replaceAll(hole -> Matcher.quoteReplacement(next.next().sql()));
  }

  Derivation with(int index, Derivation part) {
    List<Derivation> changed = new ArrayList<>(parts);
    changed.set(index, part);
    return new Derivation(kind, form, changed);
  }

  Stream<Derivation> descendants() {
    return parts.stream().flatMap(part -> Stream.concat(Stream.of(part), part.descendants()));
  }
}
