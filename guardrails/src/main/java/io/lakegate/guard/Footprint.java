package io.lakegate.guard;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.lakegate.api.query.Amounts;
import io.lakegate.api.table.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * What a statement is expected to take.
 *
 * @param cost on the engine that would run it; null if that is unknown
 * @param confidential whether the figures would tell the user about rows that a filter hides
 */
public record Footprint(List<Scan> scans, @Nullable Double cost, boolean confidential) {
  private static final int TABLES_IN_ADVICE = 3;

  /**
   * One table's part.
   *
   * @param table null if the user may not know of it
   * @param partitionColumns those by which a filter can skip whole partitions
   * @param sortColumns those by which a filter can skip files
   */
  public record Scan(
      @Nullable TableName table,
      long bytes,
      List<String> partitionColumns,
      List<String> sortColumns) {
    private String advice() {
      List<String> keys = new ArrayList<>();
      if (!partitionColumns.isEmpty()) {
        keys.add(String.join(", ", partitionColumns) + " (partition)");
      }
      if (!sortColumns.isEmpty()) {
        keys.add(String.join(", ", sortColumns) + " (sort)");
      }
      return keys.isEmpty()
          ? table + " has no partition or sort column to filter on."
          : "Filter " + table + " on " + String.join(" or ", keys) + ".";
    }
  }

  public long bytes() {
    return scans.stream().mapToLong(Scan::bytes).sum();
  }

  public Footprint withCost(@Nullable Double newCost) {
    return new Footprint(scans, newCost, confidential);
  }

  /** How to read less, starting with the largest table. */
  String advice() {
    return scans.stream()
            .filter(scan -> scan.table() != null && (confidential || scan.bytes() > 0))
            .sorted(Comparator.comparingLong(scan -> confidential ? 0 : -scan.bytes()))
            .map(scan -> scan.advice() + " ")
            .distinct()
            .limit(TABLES_IN_ADVICE)
            .collect(joining())
        + "Selecting fewer columns also reads less.";
  }

  /** Only for a cost that is known. */
  String costAgainst(double limit, String limitName) {
    String bound = limitName + " of " + Amounts.money(limit);
    return confidential
        ? "more than " + bound
        : "about " + Amounts.money(requireNonNull(cost)) + ", above " + bound;
  }

  /** Gives exact figures when rounding would make the two look equal. */
  String bytesAgainst(long limit, String limitName) {
    if (confidential) {
      return "more than %s of %s".formatted(limitName, Amounts.size(limit));
    }
    String estimate = Amounts.size(bytes());
    return estimate.equals(Amounts.size(limit))
        ? String.format(
            Locale.ROOT, "about %,d bytes, above %s of %,d bytes", bytes(), limitName, limit)
        : "about %s, above %s of %s".formatted(estimate, limitName, Amounts.size(limit));
  }
}
