package io.lakegate.engine.snowflake;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A table as Snowflake last saw it in the catalog. It is read with {@code SHOW} and {@code
 * DESCRIBE} alone, which need no warehouse.
 *
 * @param name quoted, in Snowflake's own spelling
 * @param snapshotId empty if Snowflake does not say, as without automated refresh
 * @param schemaId likewise
 */
record TableView(String name, String snapshotId, String schemaId) {
  private static final ObjectMapper JSON = new ObjectMapper();

  /** Snowflake may have folded names to upper case. One that is spelt like ours comes first. */
  static Optional<TableView> find(Statement statement, String database, TableName table)
      throws SQLException {
    String quotedDatabase = Quoting.identifier(SnowflakeSql.stored(database));
    List<TableView> folded = new ArrayList<>();
    try (ResultSet rows =
        statement.executeQuery(
            "SHOW ICEBERG TABLES LIKE "
                + SnowflakeSql.like(table.name())
                + " IN DATABASE "
                + quotedDatabase)) {
      while (rows.next()) {
        String schema = rows.getString("schema_name");
        String name = rows.getString("name");
        if (schema.equalsIgnoreCase(table.schema()) && name.equalsIgnoreCase(table.name())) {
          JsonNode status = parse(rows.getString("auto_refresh_status"));
          TableView view =
              new TableView(
                  quotedDatabase
                      + "."
                      + Quoting.identifier(schema)
                      + "."
                      + Quoting.identifier(name),
                  status.path("currentSnapshotId").asText(""),
                  status.path("currentSchemaId").asText(""));
          if (schema.equals(table.schema()) && name.equals(table.name())) {
            return Optional.of(view);
          }
          folded.add(view);
        }
      }
    }
    return folded.size() == 1 ? Optional.of(folded.get(0)) : Optional.empty();
  }

  private static JsonNode parse(@Nullable String status) {
    try {
      return JSON.readTree(Objects.requireNonNullElse(status, ""));
    } catch (JacksonException e) {
      return JSON.missingNode();
    }
  }

  /** The columns' names, in Snowflake's spelling. */
  List<String> columns(Statement statement) throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery("DESCRIBE TABLE " + name)) {
      while (rows.next()) {
        names.add(rows.getString("name"));
      }
    }
    return names;
  }
}
