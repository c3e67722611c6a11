package io.lakegate.lake.scan;

import io.lakegate.api.scan.ScanFilter;
import java.util.List;
import java.util.function.IntPredicate;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** A {@link ScanFilter} made ready to test files by their columns' bounds and counts. */
interface BoundsFilter {
  BoundsFilter ANY = manifest -> file -> true;

  /** Says, for a file's position in the manifest, whether it may hold a matching row. */
  IntPredicate on(ManifestIndex manifest);

  static BoundsFilter of(ScanFilter filter, Schema schema) {
    if (filter instanceof ScanFilter.And and) {
      return junction(and.terms(), schema, false);
    } else if (filter instanceof ScanFilter.Or or) {
      return junction(or.terms(), schema, true);
    }
    ScanFilter.OnColumn condition = (ScanFilter.OnColumn) filter;
    NestedField field = schema.findField(condition.fieldId());
    ColumnTest test = field == null ? null : ColumnTest.of(condition, field.type());
    if (test == null) {
      return ANY;
    }
    return manifest -> {
      ColumnStats stats = manifest.column(condition.fieldId());
      return file -> stats == null || test.mayMatch(stats, file);
    };
  }

  /** One term with the {@code decisive} result settles it: true for OR, false for AND. */
  private static BoundsFilter junction(List<ScanFilter> terms, Schema schema, boolean decisive) {
    List<BoundsFilter> filters = terms.stream().map(term -> of(term, schema)).toList();
    return manifest -> {
      IntPredicate[] tests =
          filters.stream().map(term -> term.on(manifest)).toArray(IntPredicate[]::new);
      return file -> {
        for (IntPredicate test : tests) {
          if (test.test(file) == decisive) {
            return decisive;
          }
        }
        return !decisive;
      };
    };
  }
}
