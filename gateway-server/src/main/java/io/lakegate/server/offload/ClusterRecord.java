package io.lakegate.server.offload;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Sets;
import io.lakegate.api.table.TableName;
import io.lakegate.server.state.StoredOffloads.Need;
import java.time.Instant;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the coordinator has recorded of a query that it ran: the tables, views and columns that its
 * access rules were asked about, with their filters and masks. Whatever is missing counts against.
 */
record ClusterRecord(JsonNode info) {
  /** The tables and views, also those inside views. Empty for a query that was refused. */
  Set<TableName> relations() {
    return references().map(ClusterRecord::name).collect(Collectors.toSet());
  }

  boolean isRestricted() {
    return references().anyMatch(each -> isFiltered(each) || isMasked(each));
  }

  /** What the query itself names. */
  List<Need> needs() {
    Map<TableName, Need> needs = new LinkedHashMap<>();
    references()
        .filter(ClusterRecord::isDirect)
        .forEach(
            each ->
                needs.merge(
                    name(each),
                    new Need(name(each), each.hasNonNull("viewText"), columns(Stream.of(each))),
                    (a, b) ->
                        new Need(
                            a.relation(),
                            a.view(),
                            Sets.union(a.columns(), b.columns()).immutableCopy())));
    return List.copyOf(needs.values());
  }

  /** Wherever the relation is used. */
  Set<String> columns(TableName relation) {
    return columns(references().filter(each -> name(each).equals(relation)));
  }

  /**
   * For a query of one relation, the columns that its user sees as they are stored. Empty if any
   * rows are filtered, or anything beneath a view is masked.
   */
  Optional<Set<String>> plainColumns(TableName relation) {
    List<JsonNode> own =
        references().filter(each -> isDirect(each) && name(each).equals(relation)).toList();
    if (own.size() != 1
        || references()
            .anyMatch(each -> isFiltered(each) || (!own.contains(each) && isMasked(each)))) {
      return Optional.empty();
    }
    return Optional.of(
        own.get(0)
            .path("columns")
            .valueStream()
            .filter(column -> !column.hasNonNull("mask"))
            .map(column -> column.path("column").asText())
            .collect(Collectors.toUnmodifiableSet()));
  }

  /** Empty if the plan had no need of the table. */
  Set<Long> snapshots(TableName table) {
    return info.path("inputs")
        .valueStream()
        .filter(
            input ->
                table.equals(
                    new TableName(
                        input.path("catalogName").asText(),
                        input.path("schema").asText(),
                        input.path("table").asText())))
        .map(input -> input.at("/connectorInfo/snapshotId").asLong())
        .filter(id -> id != 0)
        .collect(Collectors.toSet());
  }

  /** What the query took for now, in microseconds that round to the same milliseconds. */
  Instant start() {
    Instant exact = Instant.parse(info.at("/session/start").asText());
    Instant rounded = exact.plusNanos(500).truncatedTo(ChronoUnit.MICROS);
    return rounded.get(ChronoField.MICRO_OF_SECOND) % 1000 == 500
        ? exact.truncatedTo(ChronoUnit.MICROS)
        : rounded;
  }

  private Stream<JsonNode> references() {
    return info.path("referencedTables").valueStream();
  }

  private static TableName name(JsonNode reference) {
    return new TableName(
        reference.path("catalog").asText(),
        reference.path("schema").asText(),
        reference.path("table").asText());
  }

  private static boolean isDirect(JsonNode reference) {
    return reference.path("directlyReferenced").asBoolean(true);
  }

  private static boolean isFiltered(JsonNode reference) {
    return !reference.path("filters").isArray() || !reference.path("filters").isEmpty();
  }

  private static boolean isMasked(JsonNode reference) {
    return !reference.path("columns").isArray()
        || reference.path("columns").valueStream().anyMatch(column -> column.hasNonNull("mask"));
  }

  private static Set<String> columns(Stream<JsonNode> references) {
    return references
        .flatMap(each -> each.path("columns").valueStream())
        .map(column -> column.path("column").asText())
        .collect(Collectors.toUnmodifiableSet());
  }
}
