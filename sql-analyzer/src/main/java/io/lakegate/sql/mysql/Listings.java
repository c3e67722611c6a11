package io.lakegate.sql.mysql;

import io.lakegate.sql.Statement;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** What {@code SHOW} and {@code DESCRIBE} ask for. */
final class Listings {
  private Listings() {}

  /** The one name of a listing that has several. */
  static String named(String words) {
    return switch (words) {
      case "schemas" -> "databases";
      case "fields" -> "columns";
      case "indexes", "keys" -> "index";
      case "charset", "char set" -> "character set";
      case "create schema" -> "create database";
      case "storage engines" -> "engines";
      default -> words;
    };
  }

  /** A schema that is named by itself goes before the qualifier of the object's name. */
  static Statement.SessionCommand of(
      String what,
      Set<String> options,
      @Nullable SqlIdentifier object,
      @Nullable String schema,
      @Nullable String like,
      @Nullable String where) {
    String qualifier = null;
    String name = null;
    if (object != null && what.equals("create database")) {
      name = String.join(".", object.names);
      qualifier = name;
    } else if (object != null) {
      int last = object.names.size() - 1;
      name = object.names.get(last);
      qualifier = last == 0 ? null : String.join(".", object.names.subList(0, last));
    }
    return new Statement.ShowListing(
        what, Set.copyOf(options), schema == null ? qualifier : schema, name, like, where);
  }
}
