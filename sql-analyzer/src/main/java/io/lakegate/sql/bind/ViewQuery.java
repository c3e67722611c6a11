package io.lakegate.sql.bind;

import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.sql.parse.SparkQuery;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.parse.ViewSyntax;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.calcite.sql.SqlNode;

/**
 * A view's query, with all that decides its meaning.
 *
 * @param zone the one in which its constants are read
 */
record ViewQuery(
    TableName name, ViewDialect dialect, SqlNode syntax, ViewSources sources, ZoneId zone) {
  private static final String CHECKSUM = ViewDefinition.QUERY_PROPERTIES + "checksum";
  private static final String ZONE = ViewDefinition.QUERY_PROPERTIES + "time-zone";
  private static final String MODES = ViewDefinition.QUERY_PROPERTIES + "sql-mode";

  /** That of a view which is being made. Binding it completes the properties. */
  static ViewQuery written(
      Binding binding,
      TableName name,
      String sql,
      Set<String> modes,
      Map<String, String> properties) {
    ViewDialect dialect =
        binding.follows(Convention.DATABASES)
            ? ViewDialect.MYSQL
            : binding.follows(Convention.NAMELESS_COLUMNS)
                ? ViewDialect.TRINO
                : ViewDialect.POSTGRESQL;
    ZoneId zone = binding.context.timeZone();
    properties.put(CHECKSUM, checksum(sql));
    properties.put(ZONE, zone.getId());
    if (!modes.isEmpty()) {
      properties.put(MODES, String.join(",", new TreeSet<>(modes)));
    }
    TableNames names = new TableNames(binding.context, binding.conventions);
    return new ViewQuery(
        name,
        dialect,
        parse(dialect, sql, modes),
        new PinnedSources(name, names, properties, true),
        zone);
  }

  static ViewQuery stored(
      Binding binding, TableName name, ViewDefinition view, ViewDialect dialect, String sql) {
    TableNames names = new TableNames(binding.context, Set.of());
    boolean ours = checksum(sql).equals(view.properties().get(CHECKSUM));
    ZoneId readers = binding.context.timeZone();
    if (dialect == ViewDialect.SPARK) {
      SparkQuery query = new SparkQuery(sql);
      return new ViewQuery(
          name,
          dialect,
          query.syntax(),
          new ForeignSources(name, view, dialect, query::tableName, names),
          readers);
    } else if (dialect == ViewDialect.TRINO && !ours) {
      return new ViewQuery(
          name,
          dialect,
          parse(dialect, sql, Set.of()),
          new ForeignSources(name, view, dialect, table -> table.names, names),
          readers);
    }
    // Properties outlast a version, so another program may have changed the query under them.
    Map<String, String> properties = ours ? view.properties() : Map.of();
    String schema =
        view.defaultNamespace().isEmpty()
            ? name.schema()
            : String.join(".", view.defaultNamespace());
    return new ViewQuery(
        name,
        dialect,
        parse(dialect, sql, Set.copyOf(List.of(properties.getOrDefault(MODES, "").split(",", -1)))),
        new PinnedSources(
            name, names.in(new SchemaName(name.catalog(), schema)), properties, false),
        dialect == ViewDialect.POSTGRESQL && properties.containsKey(ZONE)
            ? ZoneId.of(properties.get(ZONE))
            : readers);
  }

  private static SqlNode parse(ViewDialect dialect, String sql, Set<String> modes) {
    return ViewSyntax.query(SqlDialects.of(dialect.client()).script(sql, modes, SqlLimits.HIGHEST));
  }

  private static String checksum(String sql) {
    return Integer.toHexString(sql.hashCode());
  }
}
