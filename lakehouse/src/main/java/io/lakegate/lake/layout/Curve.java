package io.lakegate.lake.layout;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * An order that keeps rows close in several columns at once. Each value is first replaced by its
 * rank, so skew and shared prefixes do not spoil it.
 *
 * @param columns top-level field ids, from two to {@link #MAX_COLUMNS}
 */
public record Curve(Kind kind, List<Integer> columns) {
  public static final int MAX_COLUMNS = 6;

  public enum Kind {
    ZORDER,
    HILBERT;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }

    public static Optional<Kind> named(String label) {
      return Stream.of(values()).filter(kind -> kind.label().equalsIgnoreCase(label)).findFirst();
    }
  }

  public Curve {
    columns = List.copyOf(columns);
    if (columns.size() < 2 || columns.size() > MAX_COLUMNS) {
      throw new IllegalArgumentException("A curve cannot have " + columns.size() + " columns");
    }
  }

  /** As it is stored in a table's properties and in the names of its files: {@code hilbert-3-5}. */
  String tag() {
    StringBuilder tag = new StringBuilder(kind.label());
    columns.forEach(column -> tag.append('-').append(column));
    return tag.toString();
  }

  static Optional<Curve> ofTag(String tag) {
    if (!tag.matches("[a-z]+(-\\d{1,9}){2," + MAX_COLUMNS + "}")) {
      return Optional.empty();
    }
    List<String> parts = List.of(tag.split("-", -1));
    return Kind.named(parts.get(0))
        .map(kind -> new Curve(kind, parts.stream().skip(1).map(Integer::valueOf).toList()));
  }
}
