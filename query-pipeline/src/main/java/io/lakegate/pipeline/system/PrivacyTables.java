package io.lakegate.pipeline.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.TEXT;

import io.lakegate.guard.privacy.DataGuards;
import io.lakegate.guard.privacy.GuardReport;
import io.lakegate.pipeline.system.SystemTable.Field;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * {@code system.guard_rules} and {@code system.pii_suggestions}, which only admins find rows in.
 */
final class PrivacyTables {
  private static final int LISTED_MATCHES = 100;

  private static final List<Field<GuardReport.Rule>> RULES =
      List.of(
          new Field<>("source", TEXT, rule -> rule.source()),
          new Field<>("kind", TEXT, rule -> rule.kind()),
          new Field<>("rule", TEXT, rule -> rule.rule()),
          new Field<>("match_count", BIGINT, rule -> (long) rule.matches().size()),
          new Field<>(
              "matches",
              TEXT,
              rule -> String.join(", ", rule.matches().stream().limit(LISTED_MATCHES).toList())),
          new Field<>("problem", TEXT, rule -> rule.problem()));

  private static final List<Field<GuardReport.Suggestion>> SUGGESTIONS =
      List.of(
          new Field<>("catalog_name", TEXT, each -> each.table().catalog()),
          new Field<>("schema_name", TEXT, each -> each.table().schema()),
          new Field<>("table_name", TEXT, each -> each.table().name()),
          new Field<>("column_name", TEXT, each -> each.column()),
          new Field<>("looks_like", TEXT, each -> each.guess().kind()),
          new Field<>("mask", TEXT, each -> each.guess().mask().name().toLowerCase(Locale.ROOT)));

  private PrivacyTables() {}

  static Map<String, SystemTable<?>> of(DataGuards guards) {
    return Map.of(
        "guard_rules",
        new SystemTable<>(
            viewer -> viewer.admin() ? new GuardReport(guards).rules().stream() : Stream.empty(),
            RULES),
        "pii_suggestions",
        new SystemTable<>(
            viewer ->
                viewer.admin() ? new GuardReport(guards).suggestions().stream() : Stream.empty(),
            SUGGESTIONS));
  }
}
