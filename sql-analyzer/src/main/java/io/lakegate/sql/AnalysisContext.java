package io.lakegate.sql;

import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableResolver;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Everything outside a statement's text that decides its meaning.
 *
 * @param database the endpoint's name, which may stand for {@code catalog} in a three-part name
 * @param catalog the catalog of names that give none
 * @param clock asked only by what needs the value of {@code now()}: when the transaction, or else
 *     the statement, began
 * @param settings looks up a session setting for {@code current_setting}
 * @param version the text of {@code version()}
 */
public record AnalysisContext(
    TableResolver tables,
    String user,
    String database,
    String catalog,
    List<String> searchPath,
    ZoneId timeZone,
    InstantSource clock,
    Function<String, Optional<String>> settings,
    String version) {
  /** What {@link #settings} gives for a variable of MySQL's whose value is null. */
  public static final String NULL_VARIABLE = "\0";

  public AnalysisContext(
      TableResolver tables,
      String user,
      String database,
      String catalog,
      List<String> searchPath,
      ZoneId timeZone,
      Instant now,
      Function<String, Optional<String>> settings,
      String version) {
    this(
        tables,
        user,
        database,
        catalog,
        searchPath,
        timeZone,
        InstantSource.fixed(now),
        settings,
        version);
  }

  public Instant now() {
    return clock.instant();
  }

  /** The schemas of the search path that exist, in order. */
  public List<String> existingSchemas() {
    return searchPath.stream()
        .filter(name -> tables.hasSchema(new SchemaName(catalog, name)))
        .toList();
  }
}
