package io.lakegate.sql.trino;

import io.lakegate.api.error.TrinoError;
import io.lakegate.sql.TrinoCommand;
import io.lakegate.sql.TrinoCommand.Subject;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.SqlIdentifier;
import org.jspecify.annotations.Nullable;

/** What the productions of the statements about a session call. */
final class SessionSyntax {
  private static final Pattern AMOUNT = Pattern.compile("([+-]?)(\\d{1,4})(?::([0-5]?\\d))?");

  private SessionSyntax() {}

  static Subject subject(String words) {
    String name = words.toUpperCase(Locale.ROOT);
    return Arrays.stream(Subject.values())
        .filter(subject -> subject.name().replace('_', ' ').equals(name))
        .findFirst()
        .orElseThrow(() -> TrinoError.NOT_SUPPORTED.error("SHOW " + name + " is not supported"));
  }

  static TrinoCommand listing(
      Subject subject,
      @Nullable SqlIdentifier name,
      @Nullable String like,
      @Nullable String escape) {
    List<String> parts = name == null ? List.of() : name.names;
    int most =
        switch (subject) {
          case CATALOGS, SESSION -> 0;
          case SCHEMAS -> 1;
          case TABLES, FUNCTIONS, CREATE_SCHEMA -> 2;
          case COLUMNS, CREATE_TABLE, CREATE_VIEW -> 3;
        };
    if (parts.size() > most) {
      throw TrinoError.SYNTAX_ERROR.error("Too many parts in the name " + String.join(".", parts));
    } else if (subject == Subject.COLUMNS && parts.isEmpty()) {
      throw TrinoError.SYNTAX_ERROR.error("SHOW COLUMNS needs FROM and a table");
    }
    return new TrinoCommand.Listing(subject, parts, like, escape);
  }

  /** The zone that an interval of hours or minutes stands for. */
  static String offset(boolean negative, String amount, boolean inMinutes) {
    Matcher parts = AMOUNT.matcher(amount);
    if (!parts.matches() || (inMinutes && parts.group(3) != null)) {
      throw TrinoError.INVALID_LITERAL.error("'" + amount + "' is not a valid INTERVAL literal");
    }
    int minutes =
        Integer.parseInt(parts.group(2)) * (inMinutes ? 1 : 60)
            + (parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3)));
    char sign = negative == parts.group(1).equals("-") ? '+' : '-';
    return String.format(Locale.ROOT, "%c%02d:%02d", sign, minutes / 60, minutes % 60);
  }
}
