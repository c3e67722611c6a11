package io.lakegate.server.telemetry.file;

import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What an export may say of a query, and the names of the columns that say it, best first. */
enum Field {
  SQL("querytext sqltext statementtext querystring sqlstatement sqlquery sql query statement"),
  ID("queryid queryexecutionid executionid statementid id"),
  START(
      "starttime submissiondatetime submissiontime startedat createtime created createdat started "
          + "querystarttime executedat eventtime timestamp time datetime startdate date endtime"),
  MILLIS("totalelapsedtime totalexecutiontimeinmillis totaldurationms durationms elapsedms"),
  USER("username user executedby principal"),
  CATALOG("catalog catalogname datacatalog"),
  DATABASE("databasename database db"),
  SCHEMA("schemaname schema"),
  STATUS("executionstatus querystate state querystatus status"),
  TAG("querytag clienttags");

  private final String names;

  Field(String names) {
    this.names = names;
  }

  /** Which of the columns holds each field. The SQL's may be given. */
  static Map<Field, String> in(Collection<String> columns, @Nullable String sqlColumn) {
    Map<Field, String> found = new EnumMap<>(Field.class);
    for (Field field : values()) {
      (field == SQL && sqlColumn != null
              ? List.of(plain(sqlColumn))
              : List.of(field.names.split(" ")))
          .stream().filter(columns::contains).findFirst().ifPresent(name -> found.put(field, name));
    }
    return found;
  }

  /** {@code QUERY_TEXT}, {@code Query text} and {@code queryText} are one name. */
  static String plain(String column) {
    return column.toLowerCase(Locale.ROOT).replaceAll("\\((?:utc|gmt)\\)|[^\\p{L}\\p{N}]", "");
  }
}
