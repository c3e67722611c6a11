package io.lakegate.pipeline.catalog;

import io.lakegate.api.type.Interval;
import io.lakegate.sql.function.Identifiers;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The tables of {@code pg_catalog} that describe the server and the session. */
final class ServerRows {
  static final long INTERNAL_LANGUAGE = 12;

  private static final long DEFAULT_TABLESPACE = 1663;
  private static final int UTF8 = 6;

  private ServerRows() {}

  static Map<String, CatalogRows> all() {
    return Map.of(
        "pg_database",
            (lake, wanted) -> lake.user().databases().stream().map(name -> database(lake, name)),
        "pg_roles",
            (lake, wanted) ->
                Stream.of(
                    role(Inventory.OWNER_OID, Inventory.OWNER, false).with("rolcanlogin", false),
                    role(lake.userOid(), lake.user().name(), lake.user().admin())
                        .with("rolcanlogin", true)),
        "pg_user", (lake, wanted) -> Stream.of(user(lake)),
        "pg_settings", (lake, wanted) -> lake.user().settings().stream().map(ServerRows::setting),
        "pg_am",
            (lake, wanted) ->
                DeclarationRows.INDEX_METHODS.entrySet().stream()
                    .map(each -> indexMethod(each.getValue(), each.getKey())),
        "pg_language",
            (lake, wanted) ->
                Stream.of(
                    new Row()
                        .with("oid", INTERNAL_LANGUAGE)
                        .with("lanname", "internal")
                        .with("lanowner", Inventory.OWNER_OID)),
        "pg_tablespace",
            (lake, wanted) ->
                Stream.of(
                    new Row()
                        .with("oid", DEFAULT_TABLESPACE)
                        .with("spcname", "pg_default")
                        .with("spcowner", Inventory.OWNER_OID)),
        "pg_collation",
            (lake, wanted) ->
                Stream.of(
                    collation(100, "default", "d"),
                    collation(950, "C", "c"),
                    collation(951, "POSIX", "c")),
        "pg_timezone_names",
            (lake, wanted) -> ZoneId.getAvailableZoneIds().stream().sorted().map(ServerRows::zone),
        "pg_get_keywords", (lake, wanted) -> Identifiers.keywords().map(ServerRows::keyword));
  }

  private static Row database(Inventory lake, String name) {
    return new Row()
        .with("oid", lake.databaseOid(name))
        .with("datname", name)
        .with("datdba", Inventory.OWNER_OID)
        .with("encoding", UTF8)
        .with("datlocprovider", "c")
        .with("datallowconn", true)
        .with("datconnlimit", -1)
        .with("dattablespace", DEFAULT_TABLESPACE)
        .with("datcollate", "C")
        .with("datctype", "C.UTF-8");
  }

  private static Row role(long oid, String name, boolean admin) {
    return new Row()
        .with("oid", oid)
        .with("rolname", name)
        .with("rolsuper", admin)
        .with("rolinherit", true)
        .with("rolcreaterole", false)
        .with("rolcreatedb", false)
        .with("rolreplication", false)
        .with("rolconnlimit", -1)
        .with("rolpassword", "********")
        .with("rolbypassrls", false);
  }

  private static Row user(Inventory lake) {
    return new Row()
        .with("usename", lake.user().name())
        .with("usesysid", lake.userOid())
        .with("usecreatedb", false)
        .with("usesuper", lake.user().admin())
        .with("userepl", false)
        .with("usebypassrls", false)
        .with("passwd", "********");
  }

  private static Row setting(CatalogUser.SettingValue setting) {
    return new Row()
        .with("name", setting.name())
        .with("setting", setting.value())
        .with("category", "Client Connection Defaults")
        .with("short_desc", setting.description())
        .with("context", "user")
        .with("vartype", "string")
        .with("source", setting.value().equals(setting.initial()) ? "default" : "session")
        .with("boot_val", setting.initial())
        .with("pending_restart", false);
  }

  private static Row collation(long oid, String name, String provider) {
    return new Row()
        .with("oid", oid)
        .with("collname", name)
        .with("collnamespace", Inventory.PG_CATALOG.oid())
        .with("collowner", Inventory.OWNER_OID)
        .with("collprovider", provider)
        .with("collisdeterministic", true)
        .with("collencoding", -1);
  }

  private static Row zone(String name) {
    ZonedDateTime now = ZonedDateTime.now(ZoneId.of(name));
    return new Row()
        .with("name", name)
        .withLazy("abbrev", () -> DateTimeFormatter.ofPattern("z", Locale.US).format(now))
        .with("utc_offset", new Interval(0, 0, now.getOffset().getTotalSeconds() * 1_000_000L))
        .with("is_dst", now.getZone().getRules().isDaylightSavings(now.toInstant()));
  }

  private static Row keyword(Map.Entry<String, Boolean> keyword) {
    boolean reserved = keyword.getValue();
    return new Row()
        .with("word", keyword.getKey())
        .with("catcode", reserved ? "R" : "U")
        .with("barelabel", !reserved)
        .with("catdesc", reserved ? "reserved" : "unreserved")
        .with("baredesc", reserved ? "requires AS" : "can be bare label");
  }

  private static Row indexMethod(long oid, String name) {
    return new Row().with("oid", oid).with("amname", name).with("amtype", "i");
  }
}
