package io.lakegate.pipeline.catalog;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.ViewDefinition;
import io.lakegate.api.type.Column;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.sql.AnalysisContext;
import io.lakegate.sql.ViewShape;
import io.lakegate.sql.analyzer.SqlAnalyzer;
import io.lakegate.sql.function.Identifiers;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A view as listings show it to one user.
 *
 * @param columns those that the user's query would give, with the types that masks leave them
 * @param comments by the column's name
 * @param queries by dialect. Empty if they could name or quote what the user's guards hide
 * @param shape null if the view cannot be answered
 */
public record ViewDescription(
    List<TableColumn> columns,
    Map<String, String> comments,
    @Nullable String comment,
    Map<String, String> queries,
    @Nullable ViewShape shape) {

  /** Empty if the user sees no such view. */
  public static Optional<ViewDescription> of(GuardedLake lake, TableName name, String user) {
    return lake.view(name).map(view -> of(lake, name, view, user));
  }

  private static ViewDescription of(
      GuardedLake lake, TableName name, ViewDefinition view, String user) {
    Map<String, String> comments = new HashMap<>();
    lake.unguarded().storedView(name).stream()
        .flatMap(stored -> stored.schema().columns().stream())
        .filter(field -> field.doc() != null)
        .forEach(field -> comments.put(field.name(), field.doc()));
    AnalysisContext context =
        new AnalysisContext(
            lake,
            user,
            name.catalog(),
            name.catalog(),
            List.of(),
            ZoneOffset.UTC,
            Instant.EPOCH,
            setting -> Optional.empty(),
            "");
    List<TableColumn> columns;
    boolean open;
    ViewShape shape = null;
    try {
      shape = SqlAnalyzer.describeView(name, context);
      List<Column> given = shape.columns();
      columns =
          IntStream.range(0, given.size())
              .mapToObj(
                  i -> new TableColumn(i + 1, given.get(i).name(), given.get(i).type(), false))
              .toList();
      open = !shape.isGuarded() && view.guards().masks().isEmpty();
    } catch (GatewayException unanswerable) {
      open = !lake.hidesAnything();
      columns = open ? view.columns() : List.of();
    }
    return new ViewDescription(
        columns, comments, view.properties().get("comment"), open ? view.sql() : Map.of(), shape);
  }

  static GatewayException withheld(String view) {
    return new GatewayException(
        ErrorCode.INSUFFICIENT_PRIVILEGE,
        "the query of view \""
            + view
            + "\" cannot be shown, because your guards hide some of what it reads");
  }

  /** The tables and views that it names, unless its text is withheld. */
  List<ViewShape.Read> reads() {
    return shape == null || queries.isEmpty() ? List.of() : shape.reads();
  }

  /**
   * A query that gives PostgreSQL the same view: it has the view's names for its columns, and a
   * schema in front of each table that is not visible without one.
   */
  Optional<String> definition(Predicate<TableName> visible) {
    String written = queries.get("postgresql");
    if (written == null || shape == null) {
      return query("postgresql");
    }
    StringBuilder text = new StringBuilder(written);
    reads().stream()
        .filter(read -> read.bare() && !visible.test(read.table()))
        .distinct()
        .sorted(Comparator.comparingInt(ViewShape.Read::position).reversed())
        .forEach(
            read ->
                text.insert(
                    written.offsetByCodePoints(0, read.position() - 1),
                    Identifiers.quoted(read.table().schema()) + "."));
    List<String> names = columns.stream().map(TableColumn::name).toList();
    return Optional.of(
        names.equals(shape.ownNames())
            ? text.toString()
            : "SELECT * FROM (%s) AS v (%s)"
                .formatted(text, names.stream().map(Identifiers::quoted).collect(joining(", "))));
  }

  /** Its text for a client of a dialect. A comment in front names any other that it is in. */
  public Optional<String> query(String dialect) {
    return Optional.ofNullable(queries.get(dialect))
        .or(
            () ->
                queries.entrySet().stream()
                    .findFirst()
                    .map(
                        other ->
                            "/* "
                                + other.getKey().replaceAll("\\W", "")
                                + " */ "
                                + other.getValue()));
  }
}
