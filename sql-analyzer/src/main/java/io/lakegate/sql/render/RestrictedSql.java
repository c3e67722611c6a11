package io.lakegate.sql.render;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.type.Column;
import io.lakegate.sql.JoinKeys;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.facts.Repeatability;
import io.lakegate.sql.tree.RestrictedScan;
import io.lakegate.sql.value.Errors;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.IntPredicate;

/**
 * SQL that reads masked and filtered relations in place of some of its tables.
 *
 * @param relations by the index of the scan that each replaces
 */
public record RestrictedSql(RenderableSql sql, Map<Integer, RestrictedScan> relations)
    implements RenderableSql {
  @Override
  public List<Column> columns() {
    return sql.columns();
  }

  @Override
  public boolean isRepeatable() {
    return sql.isRepeatable()
        && relations.values().stream().allMatch(scan -> Repeatability.holdsFor(scan.rows()));
  }

  /** Keys come from the rows and values that the user sees. */
  @Override
  public List<JoinKeys> joinKeys(IntPredicate scans) {
    return sql.joinKeys(scans).stream()
        .map(keys -> keys.withValues(new RestrictedSql(keys.values(), relations)))
        .filter(keys -> keys.values().isRepeatable())
        .toList();
  }

  @Override
  public EngineSql render(EngineDialect engine) {
    Dialect dialect = Dialect.of(engine);
    EngineSql whole =
        QueryWriter.withGaps(
            sql.render(engine)
                .fill(
                    scan -> {
                      RestrictedScan relation = relations.get(scan);
                      return relation == null ? QueryWriter.gap(scan) : write(relation, dialect);
                    }));
    return new EngineSql(whole.fragments(), whole.scans(), true);
  }

  private static String write(RestrictedScan relation, Dialect dialect) {
    MaskWriter masks = new MaskWriter(dialect, relation);
    StringJoiner select = new StringJoiner(", ", "(SELECT ", "").setEmptyValue("(SELECT 1 AS one");
    for (RestrictedScan.Output output : relation.outputs()) {
      String value = masks.write("_s.c" + output.item(), output.stored().type(), output.mask());
      select.add(
          (relation.fenced() ? fenced(value, dialect) : value)
              + " AS "
              + TableScan.columnAlias(output.stored().id()));
    }
    String rows =
        new QuerySql(relation.rows(), ZoneOffset.UTC)
            .render(dialect.id())
            .fill(scan -> QueryWriter.gap(relation.scans().get(scan)));
    return select + " FROM (" + rows + ") _s)";
  }

  /**
   * An engine may merge a query's conditions with the row filter and run them in any order, so that
   * a failing cast quotes a hidden row. Neither DuckDB nor Trino moves an expression below a
   * volatile value that it uses.
   */
  private static String fenced(String value, Dialect dialect) {
    if (dialect.id() == EngineDialect.SNOWFLAKE) {
      throw Errors.unsupported(
          "it may compute this statement's functions on rows that a row filter hides");
    }
    return "CASE WHEN random() < 2 THEN " + value + " END";
  }
}
