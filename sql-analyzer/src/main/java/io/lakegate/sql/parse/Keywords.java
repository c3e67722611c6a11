package io.lakegate.sql.parse;

import static java.util.stream.Collectors.toUnmodifiableMap;

import io.lakegate.sql.parse.generated.CommonConstants;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The words that one grammar has tokens for, in lower case. */
public final class Keywords {
  private final Map<String, Integer> kinds;
  private final Set<Integer> reserved;

  /** The images are JavaCC's, such as {@code <SELECT>}, by kind of token. */
  public Keywords(String[] images, List<Integer> reserved, List<Integer> unreserved) {
    this.reserved = Set.copyOf(reserved);
    this.kinds =
        Stream.concat(reserved.stream(), unreserved.stream())
            .collect(
                toUnmodifiableMap(
                    kind -> images[kind].replaceAll("[<>]", "").toLowerCase(Locale.ROOT),
                    kind -> kind));
  }

  /** {@code IDENTIFIER} for any other word. */
  public int kind(String word) {
    return kinds.getOrDefault(word, CommonConstants.IDENTIFIER);
  }

  public boolean isReserved(String word) {
    return reserved.contains(kind(word));
  }

  public Set<String> words() {
    return kinds.keySet();
  }
}
