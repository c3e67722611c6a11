package io.lakegate.server.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.lakegate.sql.Latitude;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds our answer against the cluster's: names, types, values, and order where that is defined.
 */
final class Comparison {
  /** Relative, for sums whose terms each engine adds in its own order. */
  private static final double DOUBLE_TOLERANCE = 1e-9;

  private static final double REAL_TOLERANCE = 1e-5;

  private final Latitude latitude;
  private final List<JsonNode> theirs;
  private final List<JsonNode> ours;
  private final double[] tolerances;
  private final List<Integer> columns;

  private Comparison(Latitude latitude, Result theirs, Result ours) {
    this.latitude = latitude;
    this.theirs = theirs.rows();
    this.ours = ours.rows();
    this.tolerances = new double[theirs.columns().size()];
    for (int i = 0; latitude.rounds() && i < tolerances.length; i++) {
      String type = theirs.columns().get(i).path("type").asText();
      tolerances[i] =
          type.equals("double") ? DOUBLE_TOLERANCE : type.equals("real") ? REAL_TOLERANCE : 0;
    }
    // Exact values come first, so that rows pair up by them.
    this.columns =
        IntStream.range(0, tolerances.length)
            .boxed()
            .sorted(Comparator.comparingDouble(i -> tolerances[i]))
            .toList();
  }

  /** What rules a comparison out, whatever we would answer. */
  static Optional<Finding> obstacle(Latitude latitude, long rows) {
    if (latitude.arbitrary() != null) {
      return Optional.of(Finding.notComparable(latitude.arbitrary()));
    }
    // Tools add a limit to every query, and one that is not reached leaves nothing to chance.
    return latitude.order().isEmpty()
            && (latitude.skips() || (rows > 0 && rows == latitude.limit()))
        ? Optional.of(Finding.notComparable("it has LIMIT or OFFSET without ORDER BY"))
        : Optional.empty();
  }

  static Finding of(Latitude latitude, Result theirs, Result ours) {
    if (theirs.columns().size() != ours.columns().size()) {
      return Finding.different("the numbers of columns differ");
    }
    for (int i = 0; i < theirs.columns().size(); i++) {
      for (String part : List.of("name", "type")) {
        String expected = theirs.columns().get(i).path(part).asText();
        String found = ours.columns().get(i).path(part).asText();
        if (!expected.equals(found)) {
          return Finding.different(
              "the %s of column %d is %s, and on Trino %s".formatted(part, i + 1, found, expected));
        }
      }
    }
    return obstacle(latitude, theirs.rows().size())
        .orElseGet(() -> new Comparison(latitude, theirs, ours).rows());
  }

  private Finding rows() {
    int size = theirs.size();
    if (size != ours.size()) {
      return mismatch("the numbers of rows differ");
    } else if (agree(theirs, ours, columns)) {
      return Finding.SAME;
    }
    List<Integer> keys = latitude.order().stream().takeWhile(i -> i != Latitude.HIDDEN).toList();
    if (!agree(theirs, ours, keys)) {
      return mismatch(
          agreeInAnyOrder(0, size) ? "the orders of the rows differ" : "the values differ");
    }
    int matched = 0;
    for (int start = 0, end; start < size; start = end) {
      end = endOfTie(start, keys);
      boolean cut = (start == 0 && latitude.skips()) || end == latitude.limit();
      if (agreeInAnyOrder(start, end)) {
        matched += end - start;
      } else if (!cut) {
        return mismatch("the values differ");
      }
    }
    if (keys.size() < latitude.order().size()) {
      return Finding.unsettled("the rows may tie in a sort key that the result does not show");
    }
    return matched > 0 ? Finding.SAME : Finding.unsettled("all the rows tie at the LIMIT");
  }

  private Finding mismatch(String what) {
    return latitude.doubt() == null
        ? Finding.different(what)
        : Finding.unsettled(what + ", but " + latitude.doubt());
  }

  private int endOfTie(int start, List<Integer> keys) {
    int end = start + 1;
    while (end < theirs.size() && agree(theirs.get(start), theirs.get(end), keys)) {
      end++;
    }
    return end;
  }

  private boolean agreeInAnyOrder(int start, int end) {
    return agree(sorted(theirs.subList(start, end)), sorted(ours.subList(start, end)), columns);
  }

  private List<JsonNode> sorted(List<JsonNode> rows) {
    List<JsonNode> copy = new ArrayList<>(rows);
    copy.sort(
        (a, b) -> {
          int order = 0;
          for (int i = 0; order == 0 && i < columns.size(); i++) {
            order = compare(a.path(columns.get(i)), b.path(columns.get(i)));
          }
          return order;
        });
    return copy;
  }

  private boolean agree(List<JsonNode> a, List<JsonNode> b, List<Integer> indexes) {
    return IntStream.range(0, a.size()).allMatch(i -> agree(a.get(i), b.get(i), indexes));
  }

  private boolean agree(JsonNode rowA, JsonNode rowB, List<Integer> indexes) {
    for (int i : indexes) {
      JsonNode a = rowA.path(i);
      JsonNode b = rowB.path(i);
      boolean near =
          tolerances[i] > 0
              && a.isNumber()
              && b.isNumber()
              && Math.abs(a.asDouble() - b.asDouble()) <= tolerances[i] * Math.abs(a.asDouble());
      if (!near && compare(a, b) != 0) {
        return false;
      }
    }
    return true;
  }

  /** Any total order serves. The entries of a map have none of their own. */
  private static int compare(JsonNode a, JsonNode b) {
    if (a.getNodeType() != b.getNodeType()) {
      return a.getNodeType().compareTo(b.getNodeType());
    } else if (a.isNumber()) {
      return a.decimalValue().compareTo(b.decimalValue());
    } else if (a.isValueNode()) {
      return a.asText().compareTo(b.asText());
    }
    List<JsonNode> partsOfA = parts(a);
    List<JsonNode> partsOfB = parts(b);
    int order = Integer.compare(partsOfA.size(), partsOfB.size());
    for (int i = 0; order == 0 && i < partsOfA.size(); i++) {
      order = compare(partsOfA.get(i), partsOfB.get(i));
    }
    return order;
  }

  private static List<JsonNode> parts(JsonNode container) {
    return container.isObject()
        ? container.properties().stream()
            .sorted(Map.Entry.comparingByKey())
            .flatMap(entry -> Stream.of(TextNode.valueOf(entry.getKey()), entry.getValue()))
            .toList()
        : container.valueStream().toList();
  }
}
