package io.lakegate.sql.function;

import static io.lakegate.sql.tree.Trait.CATALOG;
import static io.lakegate.sql.tree.Trait.NULL_AWARE;
import static io.lakegate.sql.tree.Trait.SESSION;
import static io.lakegate.sql.tree.Trait.SET_RETURNING;

import io.lakegate.api.engine.HostFunction;
import io.lakegate.api.table.Introspection;
import io.lakegate.api.type.CatalogType;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.sql.tree.Expr;
import io.lakegate.sql.tree.Invocation;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The functions with which tools read PostgreSQL's system catalogs. */
final class CatalogFunctions {
  private static final List<String> SIZE_UNITS = List.of("kB", "MB", "GB", "TB", "PB");

  private CatalogFunctions() {}

  static void addTo(FunctionTable table) {
    table
        .scalar("_catalog(text...) text")
        .duckdb("substr(" + HostFunction.SQL_NAME + "('" + Introspection.HOST_KEY + "', $*), 1)");
    objects(table);
    absentObjects(table);
    privileges(table);
    session(table);
    helpers(table);
    for (String name :
        List.of(
            "version", "current_user", "current_database", "current_schema", "current_setting")) {
      table.named(name).forEach(routine -> routine.with(SESSION));
    }
  }

  private static void objects(FunctionTable table) {
    for (String type : List.of("regclass", "regtype", "regproc", "regnamespace", "regrole")) {
      table.scalar("to_" + type + "(text) " + type).with(CATALOG);
      table.scalar("_" + type + "_in(text) " + type).with(CATALOG);
      table.scalar("_" + type + "_out(oid) text").with(CATALOG);
    }
    // A list travels as one text, with a control character for each separator and for a null.
    table.scalar("_joined_names(text, text) text").with(CATALOG);
    table
        .scalar("_names(text, int8[]) text[]")
        .means(
            "string_to_array(_joined_names($1, array_to_string($2, chr(31), chr(30))), chr(31), chr(30))");
    Stream.of(
            "_format_type(oid, int4) text",
            "obj_description(oid, text) text",
            "col_description(oid, int4) text",
            "pg_get_userbyid(oid) text",
            "pg_table_is_visible(oid) bool",
            "pg_type_is_visible(oid) bool",
            "pg_function_is_visible(oid) bool",
            "pg_get_function_result(oid) text",
            "pg_get_function_arguments(oid) text",
            "pg_get_indexdef(oid, int4, bool) text",
            "pg_get_constraintdef(oid, bool) text",
            "pg_get_serial_sequence(text, text) text",
            "pg_get_tabledef(regclass) text",
            "pg_relation_size(regclass) int8",
            "pg_database_size(text) int8",
            "_database_size(oid) int8")
        .forEach(signature -> table.scalar(signature).with(CATALOG));
    table
        .scalar("format_type(oid, int4) text")
        .with(NULL_AWARE)
        .means("_format_type($1, coalesce($2, -2))");
    table.scalar("pg_get_indexdef(oid) text").means("pg_get_indexdef($1, 0, false)");
    table.scalar("pg_get_constraintdef(oid) text").means("pg_get_constraintdef($1, false)");
    // The catalogs hold expressions as their text.
    table.scalar("pg_get_expr(text, oid) text").with(SESSION).means("$1");
    table.scalar("pg_get_expr(text, oid, bool) text").with(SESSION).means("$1");
    // It gives the partitioned tables among a table and its parents, and none is one.
    table
        .scalar("pg_partition_ancestors(regclass) regclass[]")
        .with(SET_RETURNING)
        .means(call -> new Expr.Literal(DataType.array(CatalogType.REGCLASS.type()), List.of()));
    table.scalar("obj_description(oid) text").means("obj_description($1, 'pg_class')");
    table.alias("pg_get_function_identity_arguments", "pg_get_function_arguments");
    table.scalar("pg_database_size(oid) int8").means("_database_size($1)");
    table.alias("pg_table_size", "pg_relation_size");
    table.alias("pg_total_relation_size", "pg_relation_size");
    table
        .scalar("pg_collation_is_visible(oid) bool")
        .means("case when $1 in (100, 950, 951) then true end");
    table
        .scalar("pg_encoding_to_char(int4) text")
        .means("case $1 when 6 then 'UTF8' when 0 then 'SQL_ASCII' else '' end");
    table.scalar("pg_tablespace_location(oid) text").means("''::text");
    table.scalar("pg_indexes_size(regclass) int8").means("0");
    table.scalar("pg_stat_get_numscans(oid) int8").means("0");
    table.scalar("pg_relation_is_publishable(regclass) bool").means("false");
  }

  /** The lake has no triggers, rules and so on. For no such object the answer is null. */
  private static void absentObjects(FunctionTable table) {
    Stream.of(
            "pg_get_functiondef(oid)",
            "pg_get_triggerdef(oid)",
            "pg_get_triggerdef(oid, bool)",
            "pg_get_ruledef(oid)",
            "pg_get_ruledef(oid, bool)",
            "pg_get_partkeydef(oid)",
            "pg_get_partition_constraintdef(oid)",
            "pg_get_statisticsobjdef(oid)",
            "pg_get_statisticsobjdef_columns(oid)",
            "shobj_description(oid, text)")
        .forEach(call -> table.scalar(call + " text").with(SESSION).means("null::text"));
    table.scalar("pg_get_viewdef(regclass) text").with(CATALOG);
    table.scalar("pg_get_viewdef(regclass, bool) text").means("pg_get_viewdef($1)");
    table.scalar("pg_get_viewdef(regclass, int4) text").means("pg_get_viewdef($1)");
    table.scalar("pg_index_column_has_property(regclass, int4, text) bool").means("null::bool");
  }

  /** Each takes its object, and optionally first a user, by name or by OID. */
  private static void privileges(FunctionTable table) {
    Map.of("table", "regclass", "any_column", "regclass", "schema", "regnamespace", "database", "")
        .forEach(
            (object, reference) -> {
              String check = "_has_" + object + "_privilege";
              table.scalar(check + "(oid, oid, text) bool").with(CATALOG);
              for (String type : List.of("text", "oid")) {
                String oid =
                    type.equals("oid")
                        ? "%s"
                        : switch (reference) {
                          case "regclass" -> "%s::regclass";
                          case "regnamespace" -> "quote_ident(%s)::regnamespace";
                          default -> "_database_oid(%s)";
                        };
                String name = check.substring(1);
                table
                    .scalar(name + "(" + type + ", text) bool")
                    .means(name + "(current_user, $1, $2)");
                table
                    .scalar(name + "(text, " + type + ", text) bool")
                    .means(
                        check + "(quote_ident($1)::regrole, " + oid.replace("%s", "$2") + ", $3)");
                table
                    .scalar(name + "(oid, " + type + ", text) bool")
                    .means(check + "($1, " + oid.replace("%s", "$2") + ", $3)");
              }
            });
    table
        .scalar("_default_acl(text, text) text[]")
        .java(call -> defaultAcl(call.text(0), call.text(1)));
    table.scalar("acldefault(text, oid) text[]").means("_default_acl($1, pg_get_userbyid($2))");
    table.scalar("_database_oid(text) oid").with(CATALOG);
    for (String column : List.of("text", "int4")) {
      table
          .scalar("_has_column_privilege_" + column + "(oid, oid, " + column + ", text) bool")
          .with(CATALOG);
      for (String type : List.of("text", "oid")) {
        table
            .scalar("has_column_privilege(" + type + ", " + column + ", text) bool")
            .means("has_column_privilege(current_user, $1, $2, $3)");
        table
            .scalar("has_column_privilege(text, " + type + ", " + column + ", text) bool")
            .means(
                "_has_column_privilege_"
                    + column
                    + "(quote_ident($1)::regrole, $2::regclass, $3, $4)");
      }
    }
    table
        .scalar("pg_has_role(regrole, text) bool")
        .means("pg_has_role(quote_ident(current_user), $1, $2)");
    table.scalar("pg_has_role(regrole, regrole, text) bool").means("$1 = $2");
  }

  /** What everyone, and what the owner, may do with a new object of a kind. */
  private static List<String> defaultAcl(String kind, String owner) {
    List<String> rights =
        switch (kind) {
          case "c" -> List.of();
          case "r" -> List.of("%s=arwdDxt");
          case "s" -> List.of("%s=rwU");
          case "d" -> List.of("=Tc", "%s=CTc");
          case "f" -> List.of("=X", "%s=X");
          case "l", "T" -> List.of("=U", "%s=U");
          case "L" -> List.of("%s=rw");
          case "n" -> List.of("%s=UC");
          case "p" -> List.of("%s=sA");
          case "t" -> List.of("%s=C");
          case "F", "S" -> List.of("%s=U");
          default -> throw Errors.invalidArgument("unrecognized object type abbreviation: " + kind);
        };
    return rights.stream().map(each -> each.replace("%s", owner) + "/" + owner).toList();
  }

  private static void session(FunctionTable table) {
    table.scalar("set_config(text, text, bool) text").with(CATALOG);
    table.scalar("_listed_setting(text) text").with(CATALOG);
    table.scalar("current_schemas(bool) text[]").with(SESSION).means(CatalogFunctions::searchPath);
    table.scalar("pg_backend_pid() int4").with(CATALOG);
    // random() keeps the binder and DuckDB from making the call early, as for a constant.
    table.scalar("_signal_backend(int4, text, float8) bool").with(CATALOG);
    for (String signal : List.of("cancel", "terminate")) {
      table
          .scalar("pg_" + signal + "_backend(int4) bool")
          .means("_signal_backend($1, '" + signal + "', random())");
    }
    // A session can take no advisory lock, so it holds none.
    table.scalar("pg_advisory_unlock_all() text").with(SESSION).means("''::text");
    table.scalar("pg_is_in_recovery() bool").with(SESSION).means("false");
    table
        .scalar("pg_my_temp_schema() oid")
        .means("coalesce(to_regnamespace('pg_temp')::oid, 0::oid)");
    table.scalar("pg_is_other_temp_schema(oid) bool").means("false");
    table.scalar("pg_client_encoding() text").means("current_setting('client_encoding')");
    table.scalar("getdatabaseencoding() text").means("current_setting('server_encoding')");
  }

  private static Expr searchPath(Invocation call) {
    List<String> schemas = new ArrayList<>(call.context().existingSchemas());
    if ((Boolean) call.constant(0) && !schemas.contains(Introspection.PG_CATALOG)) {
      schemas.add(0, Introspection.PG_CATALOG);
    }
    return new Expr.Literal(DataType.array(DataType.TEXT), schemas);
  }

  private static void helpers(FunctionTable table) {
    table.scalar("pg_size_pretty(int8) text").java(call -> prettySize(call.integer(0)));
    table
        .scalar("_option_names(text[]) text[]")
        .duckdb("list_transform($1, lambda e: split_part(e, '=', 1))");
    table
        .scalar("_option_values(text[]) text[]")
        .duckdb(
            "list_transform($1, lambda e: CASE WHEN contains(e, '=')"
                + " THEN substr(e, strpos(e, '=') + 1) END)");
    table.scalar("parse_ident(text) text[]").java(call -> nameParts(call.text(0)));
    table
        .scalar("information_schema._pg_expandarray(T[]) any")
        .with(SET_RETURNING)
        .typed(
            arguments ->
                DataType.array(
                    DataType.struct(
                        List.of(
                            new Column("x", arguments.get(0).type().element()),
                            new Column("n", DataType.INTEGER)))))
        .duckdb("list_transform($1, lambda e, i: {'x': e, 'n': CAST(i AS INTEGER)})");
  }

  private static List<String> nameParts(String text) {
    List<String> parts = Identifiers.parse(text);
    if (parts.isEmpty()) {
      throw Errors.invalidArgument("string is not a valid identifier: \"" + text + "\"");
    }
    return parts;
  }

  /** The first unit in which the rounded size is below 10,240. */
  private static String prettySize(long bytes) {
    long size = bytes;
    String unit = "bytes";
    for (int i = 0; i < SIZE_UNITS.size() && (size >= 10_240 || size <= -10_240); i++) {
      long halves = bytes / (512L << (10 * i));
      size = (halves + Long.signum(halves)) / 2;
      unit = SIZE_UNITS.get(i);
    }
    return size + " " + unit;
  }
}
