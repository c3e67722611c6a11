package io.lakegate.agent.config;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Table names inside strings, as procedures take them: parts between dots, each perhaps quoted. */
public final class TableNames {
  private static final Pattern PART =
      Pattern.compile(
          "\\G\\s*(?:\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`|([^.\"`]++))\\s*(\\.|\\z)");

  private TableNames() {}

  public static String spell(TableName table) {
    return Stream.concat(
            Stream.concat(Stream.of(table.catalog()), Stream.of(table.schema().split("\\.", -1))),
            Stream.of(table.name()))
        .map(part -> part.matches("\\w+") ? part : "\"" + part.replace("\"", "\"\"") + "\"")
        .collect(joining("."));
  }

  /** The unquoted parts. */
  public static List<String> parts(String text) {
    List<String> parts = new ArrayList<>();
    Matcher matcher = PART.matcher(text);
    while (matcher.find()) {
      if (matcher.group(1) != null) {
        parts.add(matcher.group(1).replace("\"\"", "\""));
      } else {
        parts.add(
            matcher.group(2) != null
                ? matcher.group(2).replace("``", "`")
                : matcher.group(3).strip());
      }
      if (matcher.group(4).isEmpty()) {
        return parts;
      }
    }
    throw new GatewayException(ErrorCode.INVALID_NAME, "\"" + text + "\" is not a table's name");
  }
}
