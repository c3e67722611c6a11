package io.lakegate.sql.trino;

import io.lakegate.api.type.DataType;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the types that have no other types in them by their names. */
final class TrinoTypeNames {
  private static final int DEFAULT_DIGITS = 3;
  private static final int MAX_CHAR = 65_536;

  private static final Map<String, DataType> PLAIN =
      Map.ofEntries(
          Map.entry("boolean", DataType.BOOLEAN),
          Map.entry("tinyint", TrinoTypes.TINYINT),
          Map.entry("smallint", DataType.SMALLINT),
          Map.entry("int", DataType.INTEGER),
          Map.entry("integer", DataType.INTEGER),
          Map.entry("bigint", DataType.BIGINT),
          Map.entry("real", DataType.REAL),
          Map.entry("double", DataType.DOUBLE),
          Map.entry("varbinary", DataType.BYTEA),
          Map.entry("date", DataType.DATE),
          Map.entry("uuid", DataType.UUID),
          Map.entry("json", DataType.JSON),
          Map.entry("interval year to month", TrinoTypes.YEAR_MONTH),
          Map.entry("interval day to second", TrinoTypes.DAY_SECOND));

  private static final Pattern UNSUPPORTED =
      Pattern.compile(
          "time with time zone|ipaddress|(p4)?hyperloglog|[qt]digest|setdigest|geometry|sphericalgeography|bingtile|color|unknown|interval .*");

  private TrinoTypeNames() {}

  /** A timestamp with time zone is in UTC, until a cast gives it its operand's zone. */
  static Optional<DataType> find(String name, List<Integer> sizes) {
    if (UNSUPPORTED.matcher(name).matches()) {
      throw Errors.unsupported("the type " + name + " is not supported");
    } else if (name.equals("decimal")) {
      int precision = first(sizes, DataType.MAX_PRECISION);
      int scale = sizes.size() > 1 ? sizes.get(1) : 0;
      if (precision < 1 || precision > DataType.MAX_PRECISION || scale > precision) {
        throw Errors.invalidArgument(
            "a decimal needs a precision from 1 to 38, and a scale no larger");
      }
      return Optional.of(DataType.numeric(precision, scale));
    } else if (sizes.size() > 1) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        switch (name) {
          case "varchar" -> TrinoTypes.varchar(first(sizes, Integer.MAX_VALUE));
          case "char" -> character(first(sizes, 1));
          case "time" -> TrinoTypes.time(first(sizes, DEFAULT_DIGITS));
          case "timestamp" -> TrinoTypes.timestamp(first(sizes, DEFAULT_DIGITS));
          case "timestamp with time zone" ->
              TrinoTypes.zoned(first(sizes, DEFAULT_DIGITS), TrinoTypes.UTC);
          default -> sizes.isEmpty() ? PLAIN.get(name) : null;
        });
  }

  private static int first(List<Integer> sizes, int otherwise) {
    return sizes.isEmpty() ? otherwise : sizes.get(0);
  }

  static DataType character(int length) {
    if (length < 1 || length > MAX_CHAR) {
      throw Errors.unsupported("a char must have a length from 1 to " + MAX_CHAR);
    }
    return DataType.character(length);
  }
}
