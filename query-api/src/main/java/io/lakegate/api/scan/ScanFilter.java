package io.lakegate.api.scan;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * A condition on one table that every row needed by the query meets. It may admit more rows than
 * the query keeps, so it only serves to skip files.
 *
 * <p>Values are never null or NaN, and are of the Java class of the column's own {@link
 * io.lakegate.api.type.TypeKind}, in range and at the column's scale. Comparisons are PostgreSQL's:
 * a null matches none of them, NaN is above every number, and -0.0 equals 0.0. Strings compare by
 * their UTF-8 bytes.
 */
public sealed interface ScanFilter {
  ScanFilter ALL = new And(List.of());
  ScanFilter NONE = new Or(List.of());

  enum Operator {
    EQ,
    NE,
    LT,
    LE,
    GT,
    GE
  }

  /** A condition on one column, or on a field of a struct that is in no list or map. */
  sealed interface OnColumn extends ScanFilter {
    int fieldId();

    /** What it takes to keep: one for each value, and more for a long one. */
    default int weight() {
      if (this instanceof In in) {
        return in.values().stream().mapToInt(OnColumn::weight).sum();
      }
      return this instanceof Compare compare
          ? weight(compare.value())
          : this instanceof StartsWith start ? weight(start.prefix()) : 1;
    }

    private static int weight(Object value) {
      int length =
          value instanceof String text
              ? text.length()
              : value instanceof ByteBuffer bytes ? bytes.remaining() : 0;
      return 1 + length / 1024;
    }
  }

  record Compare(int fieldId, Operator operator, Object value) implements OnColumn {}

  record In(int fieldId, List<Object> values) implements OnColumn {}

  record StartsWith(int fieldId, String prefix) implements OnColumn {}

  record IsNull(int fieldId) implements OnColumn {}

  record NotNull(int fieldId) implements OnColumn {}

  record And(List<ScanFilter> terms) implements ScanFilter {}

  record Or(List<ScanFilter> terms) implements ScanFilter {}

  /** Leaves out the conditions on other columns, and so admits at least the same rows. */
  static ScanFilter onlyOn(ScanFilter filter, IntPredicate fieldIds) {
    if (filter instanceof And and) {
      return and(and.terms().stream().map(term -> onlyOn(term, fieldIds)).toList());
    } else if (filter instanceof Or or) {
      return or(or.terms().stream().map(term -> onlyOn(term, fieldIds)).toList());
    }
    return fieldIds.test(((OnColumn) filter).fieldId()) ? filter : ALL;
  }

  /** Whether it asks for rows by some column's exact values, as a lookup does. */
  static boolean picksByEquality(ScanFilter filter) {
    if (filter instanceof And and) {
      return and.terms().stream().anyMatch(ScanFilter::picksByEquality);
    }
    if (filter instanceof Or or) {
      return or.terms().stream().allMatch(ScanFilter::picksByEquality);
    }
    return filter instanceof In
        || (filter instanceof Compare compare && compare.operator() == Operator.EQ);
  }

  static ScanFilter and(List<ScanFilter> terms) {
    List<ScanFilter> flat =
        terms.stream()
            .flatMap(term -> term instanceof And and ? and.terms().stream() : Stream.of(term))
            .distinct()
            .toList();
    return flat.contains(NONE) ? NONE : flat.size() == 1 ? flat.get(0) : new And(flat);
  }

  static ScanFilter or(List<ScanFilter> terms) {
    List<ScanFilter> flat =
        terms.stream()
            .flatMap(term -> term instanceof Or or ? or.terms().stream() : Stream.of(term))
            .distinct()
            .toList();
    return flat.contains(ALL) ? ALL : flat.size() == 1 ? flat.get(0) : new Or(flat);
  }
}
