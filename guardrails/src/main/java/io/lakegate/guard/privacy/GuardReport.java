package io.lakegate.guard.privacy;

import static java.util.Objects.requireNonNullElse;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.DataPolicy;
import io.lakegate.guard.MaskRule;
import io.lakegate.guard.NamePattern;
import io.lakegate.guard.PiiNames;
import io.lakegate.guard.RowFilter;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Holds the configured rules against the lake as it is now, for an admin. It loads every table. */
public final class GuardReport {
  private final DataGuards guards;
  private final List<TableState> tables = new ArrayList<>();
  private final List<String> unread = new ArrayList<>();

  /**
   * One rule of the configuration.
   *
   * @param source where it is given, such as {@code groups.eu}
   * @param matches full names of columns for a mask, and otherwise of tables
   */
  public record Rule(
      String source, String kind, String rule, List<String> matches, @Nullable String problem) {}

  /** A field whose name suggests personal data, and that no mask covers. */
  public record Suggestion(TableName table, String column, PiiNames.Guess guess) {}

  public GuardReport(DataGuards guards) {
    this.guards = guards;
    Lakehouse lakehouse = guards.lakehouse();
    for (String catalog : lakehouse.catalogs()) {
      attempt(
          catalog,
          () -> {
            for (TableName name : lakehouse.tables(catalog)) {
              attempt(name.toString(), () -> lakehouse.state(name).ifPresent(tables::add));
            }
          });
    }
  }

  private void attempt(String what, Runnable read) {
    try {
      read.run();
    } catch (GatewayException e) {
      unread.add(what);
    }
  }

  public List<Rule> rules() {
    List<Rule> rules = new ArrayList<>();
    guards
        .policies()
        .forEach(
            (source, policy) -> {
              policy.allowLists().stream()
                  .flatMap(List::stream)
                  .forEach(each -> rules.add(access(source, "allow", each)));
              policy.denied().forEach(each -> rules.add(access(source, "deny", each)));
              policy.rowFilters().forEach(each -> rules.add(rowFilter(source, each)));
              policy.masks().forEach(each -> rules.add(mask(source, each)));
            });
    return rules;
  }

  private Rule access(String source, String kind, NamePattern pattern) {
    List<String> matches =
        matching(pattern)
            .map(TableName::toString)
            .filter(name -> kind.equals("deny") || pattern.matches(name))
            .toList();
    return new Rule(source, kind, pattern.text(), matches, emptiness(matches, "table"));
  }

  private Rule rowFilter(String source, RowFilter filter) {
    List<TableName> matches = matching(filter.table()).toList();
    return new Rule(
        source,
        "row-filter",
        filter.table() + " where " + filter.where(),
        matches.stream().map(TableName::toString).toList(),
        matches.stream()
            .flatMap(table -> misfit(filter, table).stream())
            .findFirst()
            .orElse(emptiness(matches, "table")));
  }

  /** The statement is only analyzed, never run. */
  private Optional<String> misfit(RowFilter filter, TableName table) {
    GuardedLake lake =
        guards.view(new DataPolicy(List.of(), List.of(), List.of(filter), List.of()));
    AnalysisContext context =
        new AnalysisContext(
            lake,
            "",
            table.catalog(),
            table.catalog(),
            List.of(),
            ZoneOffset.UTC,
            Instant.EPOCH,
            setting -> Optional.empty(),
            "");
    String sql = "SELECT 1 FROM " + Quoting.table(table);
    try {
      SqlAnalyzer analyzer = new SqlAnalyzer();
      analyzer.analyze(analyzer.parse(sql).get(0), context, List.of(), List.of());
      return Optional.empty();
    } catch (GatewayException e) {
      return Optional.of(
          "refuses every read of %s: %s"
              .formatted(table, requireNonNullElse(e.getCause(), e).getMessage()));
    }
  }

  private Rule mask(String source, MaskRule rule) {
    List<String> matches = new ArrayList<>();
    for (TableState table : tables) {
      TableIdentity identity = guards.identity(table);
      table
          .metadata()
          .schema()
          .idToName()
          .forEach(
              (id, path) -> {
                if (rule.matches(identity.field(id))) {
                  matches.add(table.name() + "." + path);
                }
              });
    }
    matches.sort(null);
    String text = rule + " with " + rule.with().name().toLowerCase(Locale.ROOT);
    return new Rule(source, "mask", text, matches, emptiness(matches, "column"));
  }

  private Stream<TableName> matching(NamePattern pattern) {
    return tables.stream()
        .filter(table -> guards.identity(table).tables().stream().anyMatch(pattern::matches))
        .map(TableState::name);
  }

  private @Nullable String emptiness(List<?> matches, String what) {
    if (!matches.isEmpty()) {
      return null;
    }
    return "matches no "
        + what
        + (unread.isEmpty() ? "" : ", but " + unread.get(0) + " could not be read");
  }

  public List<Suggestion> suggestions() {
    List<Suggestion> found = new ArrayList<>();
    for (TableState table : tables) {
      TableGuard guard = guards.identity(table).under(guards.everything());
      Schema schema = table.metadata().schema();
      for (int id : schema.idToName().keySet().stream().sorted().toList()) {
        NestedField field = schema.findField(id);
        if (!guard.affects(id) && !field.type().equals(Types.BooleanType.get())) {
          PiiNames.guess(field.name())
              .map(guess -> new Suggestion(table.name(), schema.findColumnName(id), guess))
              .ifPresent(found::add);
        }
      }
    }
    return found;
  }
}
