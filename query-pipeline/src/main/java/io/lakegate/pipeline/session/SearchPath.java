package io.lakegate.pipeline.session;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.table.Quoting;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text form of {@code search_path}: names with commas between, quoted where needed. */
final class SearchPath {
  private static final Pattern ITEM =
      Pattern.compile("\\G\\s*(?:\"((?:[^\"]++|\"\")*+)\"|([^\\s,\"]+))\\s*(?:,(?!\\s*$)|$)");
  private static final Pattern PLAIN = Pattern.compile("[a-z_][a-z0-9_]*");

  private SearchPath() {}

  static List<String> parse(String text) {
    List<String> schemas = new ArrayList<>();
    Matcher item = ITEM.matcher(text);
    int end = 0;
    while (item.find()) {
      schemas.add(
          item.group(1) == null
              ? item.group(2).toLowerCase(Locale.ROOT)
              : item.group(1).replace("\"\"", "\""));
      end = item.end();
    }
    if (!text.substring(end).isBlank()) {
      throw SettingChecks.invalid("search_path", text, "schema names with commas between them");
    }
    schemas.removeIf(String::isEmpty);
    return schemas;
  }

  static String format(List<String> schemas) {
    return schemas.stream()
        .map(name -> PLAIN.matcher(name).matches() ? name : Quoting.identifier(name))
        .collect(joining(", "));
  }
}
