package io.lakegate.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The statements about a session that only Trino's dialect has. Names are in lower case. */
public sealed interface TrinoCommand extends Statement.OfDialect {
  record UseSchema(@Nullable String catalog, String schema) implements TrinoCommand {}

  /** With no value, {@code RESET SESSION}. */
  record SetProperty(String name, @Nullable String value) implements TrinoCommand {}

  /** The zone is a name or an offset such as {@code +05:30}; null for {@code LOCAL}. */
  record SetTimeZone(@Nullable String zone) implements TrinoCommand {}

  record Prepare(String name, String sql) implements TrinoCommand {}

  /** The statement is a prepared one's name, or with {@code immediate} its own text. */
  record Execute(String statement, boolean immediate, Arguments arguments)
      implements TrinoCommand {}

  /** {@code DESCRIBE INPUT} or {@code DESCRIBE OUTPUT}. */
  record DescribePrepared(String name, boolean input) implements TrinoCommand {}

  /**
   * {@code SHOW}, or {@code DESCRIBE} of a table.
   *
   * @param name the parts of what follows {@code FROM}, or of the thing to show
   */
  record Listing(Subject subject, List<String> name, @Nullable String like, @Nullable String escape)
      implements TrinoCommand {}

  enum Subject {
    CATALOGS,
    SCHEMAS,
    TABLES,
    COLUMNS,
    FUNCTIONS,
    SESSION,
    CREATE_SCHEMA,
    CREATE_TABLE,
    CREATE_VIEW
  }

  /** What follows {@code USING}. */
  interface Arguments {
    /** A query of those that are no plain constants, which binds only if they name no column. */
    @Nullable String check();

    /** The statement, with an argument in the place of each {@code ?}. */
    String fill(String sql);
  }
}
