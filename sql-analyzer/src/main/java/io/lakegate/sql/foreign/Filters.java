package io.lakegate.sql.foreign;

import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.table.TableResolver;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Turns the conditions on one mention of a table into its filter. Each comparison goes to the
 * gateway's analyzer by itself, which types and folds its constants, and sees through casts and
 * truncations just as for the gateway's own queries.
 */
final class Filters {
  private static final SqlAnalyzer ANALYZER = new SqlAnalyzer();
  private static final String ANY = "any";

  /** The filter that comes of comparing this column with a constant holds that constant's value. */
  private static final TableColumn PROBE =
      new TableColumn(Integer.MAX_VALUE, "probe", DataType.TIMESTAMP, false);

  private final TableRead mention;
  private final WorkLimit effort;
  private final AnalysisContext context;
  private final Translation translation;

  /** For a column of any table, the one of this table that has the same value. */
  private final Map<Term, TableColumn> equalTo = new HashMap<>();

  /** Answers every name with the same table. */
  private record OnlyTable(TableSchema schema) implements TableResolver {
    @Override
    public Optional<TableSchema> table(TableRef ref) {
      return Optional.of(schema);
    }

    @Override
    public boolean hasCatalog(String name) {
      return true;
    }

    @Override
    public boolean hasSchema(SchemaName name) {
      return true;
    }
  }

  Filters(TableRead mention, ZonedDateTime ranAt, WorkLimit effort) {
    this.mention = mention;
    this.effort = effort;
    List<TableColumn> columns = new ArrayList<>(List.of(PROBE));
    for (TableColumn column : mention.schema.columns()) {
      if (mention.projected.contains(column.id())) {
        columns.add(new TableColumn(column.id(), alias(column), column.type(), false));
        equalTo.put(new Term.Stored(mention, column), column);
      }
    }
    context =
        new AnalysisContext(
            new OnlyTable(new TableSchema(columns)),
            ANY,
            ANY,
            ANY,
            List.of(ANY),
            ranAt.getZone(),
            ranAt.toInstant(),
            setting -> Optional.empty(),
            ANY);
    translation =
        new Translation(
            column -> Optional.ofNullable(equalTo.get(column)).map(Filters::alias),
            this::timeOf,
            effort);
  }

  ScanFilter filter() {
    int known;
    do {
      known = equalTo.size();
      effort.spend(mention.conditions.size());
      mention.conditions.forEach(condition -> followEquality(condition.term()));
    } while (equalTo.size() > known);
    return ScanFilter.and(
        mention.conditions.stream()
            .map(condition -> filter(condition.term(), false, condition.aboveOuterJoin()))
            .toList());
  }

  private void followEquality(Term condition) {
    if (condition instanceof Term.Call call
        && call.name().equals("=")
        && call.arguments().stream().allMatch(Term.Stored.class::isInstance)) {
      call.arguments().stream()
          .flatMap(side -> Optional.ofNullable(equalTo.get(side)).stream())
          .findFirst()
          .ifPresent(own -> call.arguments().forEach(side -> equalTo.putIfAbsent(side, own)));
    }
  }

  private ScanFilter filter(Term term, boolean negated, boolean aboveOuterJoin) {
    effort.spend(10);
    if (term instanceof Term.Call call) {
      String name = call.name();
      if (name.equals("and") || name.equals("or")) {
        List<ScanFilter> terms =
            call.arguments().stream().map(each -> filter(each, negated, aboveOuterJoin)).toList();
        return name.equals("and") != negated ? ScanFilter.and(terms) : ScanFilter.or(terms);
      } else if (name.equals("not") && call.arguments().size() == 1) {
        return filter(call.arguments().get(0), !negated, aboveOuterJoin);
      } else if (name.equals("is null") && aboveOuterJoin && !negated) {
        return ScanFilter.ALL;
      }
    }
    return translation
        .of(term)
        .map(sql -> analyzed(negated ? "NOT " + sql : sql))
        .orElse(ScanFilter.ALL);
  }

  private Optional<LocalDateTime> timeOf(String sql) {
    return analyzed("probe = CAST(" + sql + " AS timestamp)") instanceof ScanFilter.Compare compare
            && compare.value() instanceof LocalDateTime time
        ? Optional.of(time)
        : Optional.empty();
  }

  private ScanFilter analyzed(String condition) {
    effort.spend(1000);
    try {
      List<TableScan> scans =
          ANALYZER
              .analyze(
                  ANALYZER.parse("SELECT 1 FROM t WHERE " + condition).get(0),
                  context,
                  List.of(),
                  List.of())
              .facts()
              .scans();
      return scans.isEmpty() ? ScanFilter.ALL : scans.get(0).filter();
    } catch (GatewayException e) {
      // The engine converts where PostgreSQL does not. The message may quote a value.
      return ScanFilter.ALL;
    }
  }

  private static String alias(TableColumn column) {
    return TableScan.columnAlias(column.id());
  }
}
