package io.lakegate.sql.bind;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.parse.SqlParser;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;

/** Finds a dialect by its name. */
public final class SqlDialects {
  private static final Map<ClientDialect, SqlDialect> BY_NAME = new EnumMap<>(ClientDialect.class);

  static {
    BY_NAME.put(ClientDialect.POSTGRES, new Postgres(ClientDialect.POSTGRES));
    BY_NAME.put(ClientDialect.FLIGHT_SQL, new Postgres(ClientDialect.FLIGHT_SQL));
    ServiceLoader.load(SqlDialect.class, SqlDialect.class.getClassLoader())
        .forEach(dialect -> BY_NAME.put(dialect.name(), dialect));
  }

  private SqlDialects() {}

  public static SqlDialect of(ClientDialect name) {
    return requireNonNull(BY_NAME.get(name), name::toString);
  }

  /** The gateway's own too, for row filters and functions' rewrites, so all others build on it. */
  private record Postgres(ClientDialect name) implements SqlDialect {
    @Override
    public List<ParsedSql> script(String sql, Set<String> modes, SqlLimits limits) {
      return SqlParser.script(sql, name == ClientDialect.FLIGHT_SQL, limits);
    }

    @Override
    public SqlNode expression(String sql) {
      return SqlParser.expression(sql);
    }

    @Override
    public Rules rules(Binding binding) {
      return binding.postgresRules;
    }
  }
}
