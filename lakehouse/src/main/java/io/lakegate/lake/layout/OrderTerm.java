package io.lakegate.lake.layout;

import static java.util.stream.Collectors.joining;

import java.util.List;

/**
 * One term of an order, in DuckDB's SQL.
 *
 * @param direction such as {@code DESC NULLS FIRST}
 */
public record OrderTerm(String value, String direction) {
  /** Empty for no keys. */
  public static String orderBy(List<OrderTerm> keys) {
    return keys.isEmpty()
        ? ""
        : keys.stream()
            .map(key -> key.value() + " " + key.direction())
            .collect(joining(", ", " ORDER BY ", ""));
  }

  /** Bytes that compare as the keys do. The last term keeps DuckDB from making a number of few. */
  public static String bytes(List<OrderTerm> keys) {
    return keys.stream()
        .map(key -> key.value() + ", '" + key.direction() + "'")
        .collect(joining(", ", "create_sort_key(", ", '', 'ASC NULLS LAST')"));
  }
}
