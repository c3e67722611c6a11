package io.lakegate.guard.privacy;

import io.lakegate.api.query.QueryEvent;
import io.lakegate.lake.scan.FileScan;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The rule of {@link Redaction}, for a statement that ran on an engine without the gateway. */
public final class ExternalReads {
  private ExternalReads() {}

  /**
   * Its reads, without the conditions that may hold a masked value.
   *
   * @param names those in its text, in lower case
   */
  public static List<QueryEvent.Read> storable(
      DataGuards guards, List<FileScan> plans, Set<String> names) {
    SensitiveTypes sensitive = new SensitiveTypes();
    for (FileScan plan : guards.masksAnything() ? plans : List.<FileScan>of()) {
      sensitive.add(
          guards.identity(plan.table()),
          guards.everything(),
          column ->
              names.contains(column.name().toLowerCase(Locale.ROOT))
                  || SensitiveTypes.isCompared(column, plan.scan()));
    }
    return sensitive.reads(plans);
  }
}
