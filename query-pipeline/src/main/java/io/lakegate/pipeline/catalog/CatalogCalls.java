package io.lakegate.pipeline.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.query.StatementKind;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One call of a function that reads the catalogs. For an OID that names nothing most give null. */
record CatalogCalls(Inventory lake, List<String> arguments) {
  private static final Pattern REFERENCE = Pattern.compile("(?:to)?_(reg[a-z]+)(_in|_out)?");
  private static final Pattern DIGITS = Pattern.compile("\\d+");
  private static final String GRANT_OPTION = " WITH GRANT OPTION";

  @Nullable Object call(String function) {
    ObjectNames names = new ObjectNames(lake);
    Optional<?> result =
        switch (function) {
          case "_format_type" -> Optional.of(typeName(number(0), (int) number(1)));
          case "_joined_names" ->
              Optional.of(
                  DIGITS
                      .matcher(text(1))
                      .replaceAll(
                          oid ->
                              Matcher.quoteReplacement(
                                  names.shown(text(0), Long.parseLong(oid.group())))));
          case "obj_description" ->
              text(1).equals("pg_class")
                  ? details(0).map(Relation.Details::comment)
                  : Optional.empty();
          case "col_description" ->
              number(1) == 0
                  ? details(0).map(Relation.Details::comment)
                  : attribute(0, each -> each.number() == number(1))
                      .map(Relation.Attribute::comment);
          case "pg_relation_size" ->
              details(0).map(Relation.Details::bytes).filter(bytes -> bytes >= 0);
          case "pg_get_tabledef" ->
              lake.relation(number(0))
                  .map(
                      found ->
                          found.view() && !found.isBuiltIn()
                              ? CreateStatement.ofView(found, lake.query(found, "postgresql"))
                              : CreateStatement.of(
                                  new Declared(lake, found), lake.partitioning(found)));
          case "pg_get_viewdef" -> lake.relation(number(0)).map(lake::definition);
          case "pg_database_size" -> databaseSize(databaseOid());
          case "_database_size" -> databaseSize(number(0));
          case "pg_get_userbyid" ->
              Optional.of(names.role(number(0)).orElse("unknown (OID=" + number(0) + ")"));
          case "pg_table_is_visible" ->
              lake.relation(number(0))
                  .map(names::isVisible)
                  .or(() -> Declared.part(lake, number(0)).map(names::isVisible));
          case "pg_get_constraintdef" ->
              DeclarationRows.constraintDefinition(lake, number(0), Boolean.parseBoolean(text(1)));
          case "pg_get_indexdef" -> DeclarationRows.indexDefinition(lake, number(0), number(1));
          case "pg_get_serial_sequence" -> DeclarationRows.serialSequence(lake, text(0), text(1));
          case "pg_type_is_visible" -> PgType.withOid(number(0)).map(type -> true);
          case "pg_function_is_visible" -> procedure().map(found -> true);
          case "pg_get_function_result" -> procedure().map(found -> typeName(found.result(), -2));
          case "pg_get_function_arguments" ->
              procedure().map(found -> typeName(found.argument(), -2));
          case "set_config" -> Optional.of(lake.user().checkSetting().apply(text(0), text(1)));
          case "_set_config_by_row" ->
              throw new GatewayException(
                  ErrorCode.FEATURE_NOT_SUPPORTED,
                  "the arguments of set_config must be constants or parameters");
          case "pg_backend_pid" -> ActivityRows.ownProcessId(lake.user());
          case "_signal_backend" ->
              Optional.of(ActivityRows.signal(lake.user(), number(0), text(1).equals("terminate")));
          case "_listed_setting" -> Optional.of(setting());
          case "_database_oid" -> Optional.of(databaseOid());
          case "_has_table_privilege", "_has_any_column_privilege" -> onTable();
          case "_has_column_privilege_int4" ->
              attribute(1, each -> each.number() == number(2)).flatMap(found -> onTable());
          case "_has_column_privilege_text" -> onNamedColumn();
          case "_has_schema_privilege" -> names.schema(number(1)).map(this::onSchema);
          case "_has_database_privilege" -> onDatabase();
          default -> reference(function, names);
        };
    return result.orElse(null);
  }

  private Optional<?> reference(String function, ObjectNames names) {
    Matcher parts = REFERENCE.matcher(function);
    if (!parts.matches()) {
      throw new IllegalArgumentException("No catalog function " + function);
    }
    String type = parts.group(1);
    if (parts.group(2) == null) {
      return names.find(type, text(0));
    }
    return Optional.of(
        parts.group(2).equals("_in")
            ? names.existing(type, text(0))
            : names.shown(type, number(0)));
  }

  private static String typeName(long oid, int modifier) {
    return PgType.withOid(oid).map(type -> type.format(modifier)).orElse(oid == 0 ? "-" : "???");
  }

  private String setting() {
    return lake.user().settings().stream()
        .filter(each -> each.name().equalsIgnoreCase(text(0)))
        .findFirst()
        .orElseThrow(() -> ObjectNames.missing(ErrorCode.UNDEFINED_OBJECT, "setting", text(0)))
        .value();
  }

  private long databaseOid() {
    if (!lake.user().databases().contains(text(0))) {
      throw ObjectNames.missing(ErrorCode.UNDEFINED_DATABASE, "database", text(0));
    }
    return lake.databaseOid(text(0));
  }

  /** Another endpoint's tables are not for this session to measure. */
  private Optional<Long> databaseSize(long oid) {
    if (oid != lake.databaseOid(lake.user().database())) {
      return Optional.empty();
    }
    return Optional.of(
        lake.relations(CatalogFilter.ALL)
            .mapToLong(each -> Math.max(0, each.details().get().bytes()))
            .sum());
  }

  private Optional<Boolean> onTable() {
    return lake.relation(number(1))
        .map(
            relation ->
                holdsAny(
                    Map.of(
                        "SELECT", true,
                        "INSERT", lake.mayWrite(StatementKind.INSERT, relation),
                        "UPDATE", lake.mayWrite(StatementKind.UPDATE, relation),
                        "DELETE", lake.mayWrite(StatementKind.DELETE, relation),
                        "TRUNCATE", lake.mayWrite(StatementKind.DELETE, relation),
                        "REFERENCES", false,
                        "TRIGGER", false)));
  }

  private Optional<Boolean> onNamedColumn() {
    Optional<Boolean> onTable = onTable();
    if (onTable.isPresent()
        && attribute(1, each -> each.column().name().equals(text(2))).isEmpty()) {
      throw ObjectNames.missing(ErrorCode.UNDEFINED_COLUMN, "column", text(2));
    }
    return onTable;
  }

  private boolean onSchema(Inventory.Schema schema) {
    return holdsAny(Map.of("USAGE", true, "CREATE", !Oids.isBuiltIn(schema.oid()) && mayCreate()));
  }

  private Optional<Boolean> onDatabase() {
    return lake.user().databases().stream()
        .filter(name -> lake.databaseOid(name) == number(1))
        .findFirst()
        .map(
            name ->
                holdsAny(
                    Map.of(
                        "CONNECT",
                        true,
                        "CREATE",
                        name.equals(lake.user().database()) && mayCreate(),
                        "TEMP",
                        false,
                        "TEMPORARY",
                        false)));
  }

  private boolean mayCreate() {
    return lake.user().mayWrite().test(StatementKind.DDL, List.of());
  }

  /** The last argument lists privileges. Nobody may grant one. */
  private boolean holdsAny(Map<String, Boolean> held) {
    boolean any = false;
    for (String written : text(arguments.size() - 1).split(",", -1)) {
      String privilege = written.strip().toUpperCase(Locale.ROOT);
      Boolean has = held.get(privilege.replace(GRANT_OPTION, ""));
      if (has == null) {
        throw new GatewayException(
            ErrorCode.INVALID_PARAMETER_VALUE,
            "unrecognized privilege type: \"" + written.strip() + "\"");
      }
      any |= has && !privilege.endsWith(GRANT_OPTION);
    }
    return any;
  }

  private Optional<TypeRows.Procedure> procedure() {
    return Optional.ofNullable(TypeRows.PROCEDURES.get(number(0)));
  }

  private Optional<Relation.Details> details(int index) {
    return lake.relation(number(index)).map(relation -> relation.details().get());
  }

  private Optional<Relation.Attribute> attribute(int index, Predicate<Relation.Attribute> test) {
    return details(index).flatMap(found -> found.attributes().stream().filter(test).findFirst());
  }

  private String text(int index) {
    return arguments.get(index);
  }

  private long number(int index) {
    return Long.parseLong(arguments.get(index));
  }
}
