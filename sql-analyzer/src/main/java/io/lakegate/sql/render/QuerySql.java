package io.lakegate.sql.render;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.type.Column;
import io.lakegate.sql.JoinKeys;
import io.lakegate.sql.Latitude;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.facts.JoinKeySearch;
import io.lakegate.sql.facts.Latitudes;
import io.lakegate.sql.facts.Repeatability;
import io.lakegate.sql.tree.Query;
import io.lakegate.sql.value.Conversions;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A query, to be rendered in the time zone that it was bound in. */
public record QuerySql(Query query, ZoneId zone) implements RenderableSql {
  private static final int ALL_DOUBLES = 308;

  @Override
  public List<Column> columns() {
    return query.columns();
  }

  @Override
  public boolean isRepeatable() {
    return Repeatability.holdsFor(query);
  }

  @Override
  public Latitude latitude() {
    return Latitudes.of(query);
  }

  @Override
  public List<JoinKeys> joinKeys(IntPredicate scans) {
    // No step from a column to its key reads the clock.
    Conversions conversions = new Conversions(zone, InstantSource.fixed(Instant.EPOCH));
    return JoinKeySearch.in(query, conversions, values -> new QuerySql(values, zone), scans);
  }

  @Override
  public Optional<List<List<@Nullable Object>>> constantRows(Numbers numbers) {
    return ConstantRows.of(query, numbers);
  }

  @Override
  public EngineSql render(EngineDialect engine) {
    Dialect dialect = Dialect.of(engine);
    // Refuses a result that the engine has no type for.
    columns().forEach(column -> dialect.typeName(column.type()));
    Refinements refinements = new Refinements(dialect, query);
    int digits = engine == EngineDialect.DUCKDB ? ALL_DOUBLES : Refinements.DOUBLE_DIGITS;
    return written(
        dialect,
        refinements,
        () -> Results.checked(query, refinements.infinities.areLoose(), digits));
  }

  @Override
  public Optional<TextSql> inText() {
    if (columns().stream().map(Column::type).noneMatch(Results::mayDiffer)) {
      return Optional.empty();
    }
    Dialect dialect = Dialect.of(EngineDialect.DUCKDB);
    Refinements refinements = new Refinements(dialect, query);
    Query shown =
        Results.checked(Results.inText(query, refinements), false, Refinements.DOUBLE_DIGITS);
    return shown == query && !InfiniteTimes.mayBeIn(query)
        ? Optional.empty()
        : Optional.of(new TextSql(written(dialect, refinements, () -> shown), shown.columns()));
  }

  private EngineSql written(Dialect dialect, Refinements refinements, Supplier<Query> result) {
    while (true) {
      int revision = refinements.revision();
      Query shown = result.get();
      EngineSql sql = write(dialect, refinements, shown);
      if (refinements.revision() == revision) {
        return refinements.narrowSums(shown)
            ? sql.withNarrow(write(dialect, refinements, shown))
            : sql;
      }
    }
  }

  private EngineSql write(Dialect dialect, Refinements refinements, Query shown) {
    return QueryWriter.withGaps(new QueryWriter(dialect, zone, refinements).write(shown))
        .withOwnRows(OwnRows.of(query));
  }
}
