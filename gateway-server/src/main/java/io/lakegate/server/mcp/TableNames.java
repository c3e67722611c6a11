package io.lakegate.server.mcp;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.privacy.Exposure;
import io.lakegate.guard.privacy.GuardedLake;
import io.lakegate.server.config.Spelling;
import io.lakegate.sql.function.Identifiers;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds and spells the names of the tables that an agent may see. */
final class TableNames {
  static final Parameter TABLE =
      Parameter.text("table", "As list_tables gives it, such as shop.orders.");

  private static final String PART = "\"(?:[^\"]|\"\")++\"|[^.\"]++";
  private static final Pattern PARTS = Pattern.compile(PART);
  private static final int MAX_LENGTH = 4_000;

  private final ToolCaller agent;
  private final GuardedLake lake;
  private final String catalog;

  TableNames(ToolCaller agent) {
    this.agent = agent;
    this.lake = agent.lake();
    this.catalog = agent.endpoint().catalog();
  }

  GuardedLake lake() {
    return lake;
  }

  /** As it must be written in a statement. */
  String spell(TableName table) {
    return (table.catalog().equals(catalog) ? "" : Identifiers.quoted(table.catalog()) + ".")
        + Identifiers.quoted(table.schema())
        + "."
        + Identifiers.quoted(table.name());
  }

  /** Those of the endpoint's catalog, sorted. */
  List<TableName> all() {
    return in(schema -> true);
  }

  List<TableName> in(Predicate<String> schemas) {
    return lake.schemas(catalog).stream()
        .filter(schema -> !schema.name().equals(TableName.SYSTEM_SCHEMA))
        .filter(schema -> schemas.test(schema.name()))
        .flatMap(schema -> Stream.concat(lake.tables(schema).stream(), lake.views(schema).stream()))
        .sorted(Comparator.comparing(TableName::schema).thenComparing(TableName::name))
        .toList();
  }

  /**
   * Takes a name in any case, and without its schema, if only one table fits. Also has a session
   * judge a read of the table, so that rules, limits and the audit trail cover what follows.
   */
  TableName admit(String written) {
    return admit(find(written));
  }

  TableName admit(TableName table) {
    agent.query("EXPLAIN ROUTE SELECT 1 FROM " + Quoting.table(table) + " WHERE false");
    return table;
  }

  TableName find(String written) {
    TableName found = findTableOrView(written);
    if (lake.exposure(found) == Exposure.HIDDEN) {
      throw new GatewayException(
              ErrorCode.WRONG_OBJECT_TYPE, written + " is a view, and has no files")
          .withHint("Name one of the tables that it reads.");
    }
    return found;
  }

  private boolean isVisible(TableName name) {
    return lake.exposure(name) != Exposure.HIDDEN || lake.view(name).isPresent();
  }

  TableName findTableOrView(String written) {
    if (written.length() > MAX_LENGTH) {
      throw new GatewayException(ErrorCode.LIMIT_EXCEEDED, "the table's name is too long");
    }
    List<String> parts =
        PARTS.matcher(written.strip()).results().map(part -> unquoted(part.group())).toList();
    int last = parts.size() - 1;
    if (last >= 1) {
      // The levels of a nested namespace are joined with dots.
      String first = parts.get(0).equals(agent.endpoint().name()) ? catalog : parts.get(0);
      Optional<TableName> exact =
          Stream.of(
                  new TableName(first, String.join(".", parts.subList(1, last)), parts.get(last)),
                  new TableName(catalog, String.join(".", parts.subList(0, last)), parts.get(last)))
              .filter(name -> !name.schema().isEmpty() && lake.hasCatalog(name.catalog()))
              .filter(this::isVisible)
              .findFirst();
      if (exact.isPresent()) {
        return exact.get();
      }
    }
    String suffix = "." + String.join(".", parts).toLowerCase(Locale.ROOT);
    List<TableName> all = all();
    List<TableName> fitting =
        all.stream()
            .filter(name -> ("." + name).toLowerCase(Locale.ROOT).endsWith(suffix))
            .toList();
    if (fitting.size() == 1 && isVisible(fitting.get(0))) {
      return fitting.get(0);
    }
    throw new GatewayException(
            ErrorCode.UNDEFINED_TABLE,
            fitting.size() > 1
                ? "several tables are named " + written
                : "there is no table " + written)
        .withHint(suggest(last < 0 ? "" : parts.get(last), all));
  }

  private static String unquoted(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
  }

  String suggest(String name, List<TableName> tables) {
    return tables.isEmpty()
        ? "You can see no tables here."
        : Spelling.nearestFirst(name, tables, TableName::name).stream()
            .limit(5)
            .map(this::spell)
            .collect(joining(", ", "The nearest tables are ", ". list_tables has them all."));
  }
}
