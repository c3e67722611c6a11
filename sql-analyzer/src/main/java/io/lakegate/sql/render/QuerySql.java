package io.lakegate.sql.render;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.type.Column;
import io.lakegate.sql.Latitude;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.facts.Latitudes;
import io.lakegate.sql.facts.Repeatability;
import io.lakegate.sql.tree.Query;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A query, to be rendered in the time zone that it was bound in. */
public record QuerySql(Query query, ZoneId zone) implements RenderableSql {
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
  public Optional<List<List<@Nullable Object>>> constantRows(Numbers numbers) {
    return ConstantRows.of(query, numbers);
  }

  @Override
  public EngineSql render(EngineDialect engine) {
    Dialect dialect = Dialect.of(engine);
    // Refuses a result that the engine has no type for.
    columns().forEach(column -> dialect.typeName(column.type()));
    return QueryWriter.withGaps(new QueryWriter(dialect, zone).write(query));
  }
}
