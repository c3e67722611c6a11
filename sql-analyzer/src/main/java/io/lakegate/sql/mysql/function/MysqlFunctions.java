package io.lakegate.sql.mysql.function;

import io.lakegate.sql.function.FunctionTable;
import io.lakegate.sql.tree.Routine;
import java.util.stream.Stream;

/**
 * MySQL's part of the function table. MySQL has no overloads by type: a call takes the entry with
 * its number of arguments, and the binder converts each argument to the declared type.
 */
public final class MysqlFunctions {
  /** Starts the table's name of each function and operator that MySQL's clients may call. */
  public static final String PREFIX = "_mysql_";

  private final FunctionTable table;

  private MysqlFunctions(FunctionTable table) {
    this.table = table;
  }

  /** The service that the table loads. */
  public static final class Entries implements FunctionTable.Extension {
    @Override
    public void addTo(FunctionTable table) {
      MysqlFunctions mysql = new MysqlFunctions(table);
      MysqlConversions.addTo(mysql);
      MysqlArithmetic.addTo(mysql);
      MysqlDecimals.addTo(mysql);
      MysqlCollations.addTo(mysql);
      MysqlIdentifiers.addTo(mysql);
      MysqlNumberFormat.addTo(mysql);
      MysqlCalendar.addTo(mysql);
      MysqlGeneral.addTo(mysql);
      MysqlStrings.addTo(mysql);
      MysqlAggregates.addTo(mysql);
      MysqlMath.addTo(mysql);
      MysqlEncodings.addTo(mysql);
      MysqlPatterns.addTo(mysql);
      MysqlDateFields.addTo(mysql);
      MysqlDateArithmetic.addTo(mysql);
      MysqlClock.addTo(mysql);
      MysqlDateFormat.addTo(mysql);
      MysqlJsonFunctions.addTo(mysql);
    }
  }

  /** A function for clients. */
  Routine scalar(String signature) {
    return table.scalar(PREFIX + signature);
  }

  Routine add(Routine.Kind kind, String signature) {
    return table.add(kind, PREFIX + signature);
  }

  /** A building block for rewrites, whose name starts with an underscore. */
  Routine block(String signature) {
    return table.scalar(signature);
  }

  Routine block(Routine.Kind kind, String signature) {
    return table.add(kind, signature);
  }

  void alias(String name, String... aliases) {
    Stream.of(aliases).forEach(alias -> table.alias(PREFIX + alias, PREFIX + name));
  }
}
