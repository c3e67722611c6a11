package io.lakegate.pipeline;

import io.lakegate.api.scan.ScanFilter;
import java.util.List;

/** Keeps the filters in the history small. */
final class RecordedFilters {
  private static final int MAX_VALUES = 1000;

  private RecordedFilters() {}

  /** Leaving out a conjunct only admits more rows, which a filter may always do. */
  static ScanFilter bounded(ScanFilter filter) {
    if (values(filter) <= MAX_VALUES) {
      return filter;
    }
    List<ScanFilter> terms = filter instanceof ScanFilter.And and ? and.terms() : List.of();
    return ScanFilter.and(
        terms.stream().filter(term -> values(term) <= MAX_VALUES / terms.size()).toList());
  }

  private static int values(ScanFilter filter) {
    if (filter instanceof ScanFilter.And and) {
      return and.terms().stream().mapToInt(RecordedFilters::values).sum();
    }
    if (filter instanceof ScanFilter.Or or) {
      return or.terms().stream().mapToInt(RecordedFilters::values).sum();
    }
    return ((ScanFilter.OnColumn) filter).weight();
  }
}
