package io.lakegate.sql.render;

import io.lakegate.api.engine.EngineDialect;
import io.lakegate.api.engine.EngineSql;
import io.lakegate.api.type.Column;
import io.lakegate.sql.RenderableSql;
import io.lakegate.sql.value.Errors;
import java.util.List;

/**
 * Stands for a change of rows that no remote engine can make, and says what it has that bars it.
 */
public record EmbeddedOnly(String feature) implements RenderableSql {
  @Override
  public List<Column> columns() {
    return List.of();
  }

  @Override
  public EngineSql render(EngineDialect dialect) {
    throw Errors.unsupported("only the embedded engine changes rows with " + feature);
  }
}
