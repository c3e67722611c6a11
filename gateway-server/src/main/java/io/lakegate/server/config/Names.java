package io.lakegate.server.config;

import io.lakegate.guard.NamePattern;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Parsers of the names that guards and rules hang on. A guard that matches nothing protects
 * nothing, so they refuse what is plainly a list, or a pattern in another notation. A name that
 * does not exist yet is no fault.
 */
final class Names {
  private static final String ONE_EACH =
      "give each name by itself, in a list as in [a, b] or in an entry of its own";
  private static final String STAR =
      "only * is a wildcard, and it also stands for such a character in a name";

  private record Slip(Pattern form, String fix) {
    Slip(String form, String fix) {
      this(Pattern.compile(form), fix);
    }
  }

  private static final Slip INVISIBLE =
      new Slip(
          "[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]",
          "has a line break or an invisible character; type it again, on one line");

  private static final List<Slip> SLIPS =
      List.of(
          INVISIBLE,
          new Slip("[,;|、]|\\s-\\s|\\*\\s+\\*|^-\\s", "is read as one name; " + ONE_EACH),
          new Slip(
              "[\"`“”„]|(^|\\.)['‘’]|['‘’]($|\\.)",
              "has quotes in it; write names without quotes, in any case"),
          new Slip("[%?\\[\\]{}\\\\]|^[\\^!]|\\$$|\\.\\+$", "is not a pattern of ours; " + STAR),
          new Slip(
              "^\\.|\\.$|\\.\\.|\\s\\.|\\.\\s",
              "has an empty part, or a space beside a dot; write * for any part"));

  private Names() {}

  static NamePattern table(String text, List<String> catalogs) {
    return fullName(
        text, 3, "write a table as catalog.schema.table, with * for any part", catalogs);
  }

  static NamePattern column(String text, List<String> catalogs) {
    return text.contains(".") || text.isBlank()
        ? fullName(
            text,
            4,
            "write catalog.schema.table.column, with * for any part, or a column's name alone",
            catalogs)
        : new NamePattern(wellFormed(text));
  }

  private static NamePattern fullName(String text, int parts, String form, List<String> catalogs) {
    NamePattern pattern = new NamePattern(wellFormed(text));
    if (text.split("\\.", -1).length < parts && !text.contains("*")) {
      throw new IllegalArgumentException(form);
    } else if (catalogs.stream().noneMatch(catalog -> pattern.matchesSomeUnder(catalog + "."))) {
      throw new IllegalArgumentException(
          "there is no catalog \"%s\", and a full name begins with one; choose from: %s"
              .formatted(text.strip().split("\\.", -1)[0], String.join(", ", catalogs)));
    }
    requireOneFullName(text, catalogs);
    return pattern;
  }

  /** A name may have spaces, but not another full name after one. */
  private static void requireOneFullName(String text, List<String> catalogs) {
    String starts = catalogs.stream().map(Pattern::quote).collect(Collectors.joining("|"));
    refuse(text, new Slip("(?iu)\\s(\\*|" + starts + ")\\.", "is read as one name; " + ONE_EACH));
  }

  /** What a maintenance policy applies to. */
  static String scope(String text, List<String> catalogs) {
    requireOneFullName(wellFormed(text), catalogs);
    return text;
  }

  static String tag(String text) {
    String tag = Values.notBlank(text);
    refuse(
        tag,
        new Slip(
            "[*%]", "is not a tag; tags have no wildcards, so give each in an entry of its own"));
    refuse(
        tag,
        new Slip(
            "(?i)^lakegate\\.tags\\.", "is a table property; give one of the tags in its value"));
    return wellFormed(tag);
  }

  /** A user or a group. Directories name groups as in {@code CN=hr,DC=example}. */
  static String person(String text) {
    String name = Values.notBlank(text);
    refuse(name, INVISIBLE);
    refuse(name, new Slip("[*%]", "is no pattern; users and groups are named in full"));
    refuse(name, new Slip("^[^=]*[,;]", "is read as one name; " + ONE_EACH));
    return name;
  }

  /** Clients choose any text for this, so only the likeliest slips are refused. */
  static String application(String text) {
    refuse(text, new Slip("[,%]", "is read as one name, in which " + STAR + "; " + ONE_EACH));
    return text;
  }

  private static String wellFormed(String text) {
    SLIPS.forEach(slip -> refuse(text, slip));
    // It would look like the name that was meant.
    refuse(
        text,
        new Slip("[\\uFF0A\\uFF0E\\u2217]", "has a look-alike of * or of a dot; type it again"));
    if (text.strip().chars().anyMatch(c -> c != ' ' && Character.isSpaceChar(c))) {
      throw new IllegalArgumentException("\"" + text + "\" has a no-break space; type it again");
    }
    return text.strip();
  }

  private static void refuse(String text, Slip slip) {
    if (slip.form()
        .matcher(text.strip().replace('，', ',').replace('；', ';').replace('％', '%'))
        .find()) {
      throw new IllegalArgumentException("\"" + text.strip() + "\" " + slip.fix());
    }
  }
}
