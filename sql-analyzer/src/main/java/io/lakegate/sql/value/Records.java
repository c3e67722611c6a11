package io.lakegate.sql.value;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import java.time.ZoneId;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;

/**
 * PostgreSQL's row values, such as {@code (1, 'a')} or a table's whole row. They are carried as
 * structs, but a stored struct is shown as JSON, and these are not.
 */
public final class Records {
  private static final String DETAIL = "record";
  private static final Pattern NEEDS_QUOTES = Pattern.compile("^$|[(),\"\\\\\\s]");

  private Records() {}

  /** Two fields may have the same name. */
  public static DataType of(List<Column> fields) {
    return new DataType(TypeKind.STRUCT, 0, 0, NumericForm.FIXED, fields, DETAIL);
  }

  public static boolean is(DataType type) {
    return type.detail().equals(DETAIL);
  }

  /** Whether the type is a row's, or an array of rows. */
  public static boolean areIn(DataType type) {
    return type.is(TypeKind.ARRAY) ? areIn(type.element()) : is(type);
  }

  static String text(List<?> values, DataType type, ZoneId zone) {
    StringJoiner row = new StringJoiner(",", "(", ")");
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      row.add(
          value == null
              ? ""
              : quoted(ValueFormatter.format(value, type.fields().get(i).type(), zone)));
    }
    return row.toString();
  }

  private static String quoted(String text) {
    return NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\\", "\\\\").replace("\"", "\"\"") + '"'
        : text;
  }
}
