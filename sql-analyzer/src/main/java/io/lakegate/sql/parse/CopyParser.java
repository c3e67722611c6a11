package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.CopyOptions;
import io.lakegate.api.session.Directive;
import io.lakegate.api.table.Quoting;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses {@code COPY … TO STDOUT}, with its options in parentheses or in the older form. */
final class CopyParser {
  private static final Set<String> OPTIONS =
      Set.of("format", "delimiter", "null", "header", "quote", "escape", "force_quote", "encoding");

  private final TokenReader in;
  private final Map<String, String> options = new HashMap<>();
  private @Nullable Set<String> forceQuote = Set.of();

  CopyParser(TokenReader in) {
    this.in = in;
  }

  Directive parse() {
    ParsedSql query = in.skip("(") ? query() : table();
    if (in.is("from")) {
      throw Errors.unsupported("COPY FROM is not supported").withHint("Load rows with INSERT.");
    }
    in.expect("to");
    if (!in.skip("stdout")) {
      throw in.atEnd()
          ? in.syntaxError()
          : Errors.unsupported("COPY can only write to STDOUT")
              .withHint("psql's \\copy writes a file on the client.");
    }
    in.skip("with");
    if (in.skip("(")) {
      do {
        option();
      } while (in.skip(","));
      in.expect(")");
    } else {
      while (!in.atEnd()) {
        olderOption();
      }
    }
    return new Directive.CopyOut(query, checked());
  }

  private ParsedSql query() {
    List<Lexeme> tokens = in.until(")");
    in.expect(")");
    return in.statement(tokens, Command.Query.class::isInstance);
  }

  private ParsedSql table() {
    List<String> name = names(".");
    List<String> columns = List.of("*");
    if (in.skip("(")) {
      columns = quoted(names(","));
      in.expect(")");
    }
    return TokenReader.query(
        "SELECT " + String.join(", ", columns) + " FROM " + String.join(".", quoted(name)));
  }

  private static List<String> quoted(List<String> names) {
    return names.stream().map(Quoting::identifier).toList();
  }

  private List<String> names(String separator) {
    List<String> names = new ArrayList<>();
    do {
      names.add(in.name());
    } while (in.skip(separator));
    return names;
  }

  private void option() {
    String name = in.next().image;
    if (!OPTIONS.contains(name)) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "option \"" + name + "\" not recognized");
    }
    if (name.equals("force_quote")) {
      boolean listed = in.skip("(");
      forceQuote();
      if (listed) {
        in.expect(")");
      }
    } else {
      put(name, name.equals("header") && (in.is(",") || in.is(")")) ? "true" : in.next().image);
    }
  }

  private void olderOption() {
    String word =
        in.skipAny(
            "binary", "csv", "header", "force", "delimiter", "null", "quote", "escape", "encoding");
    switch (word) {
      case "" -> throw in.syntaxError();
      case "binary", "csv" -> put("format", word);
      case "header" -> put(word, "true");
      case "force" -> {
        in.expect("quote");
        forceQuote();
      }
      default -> {
        in.skip("as");
        put(word, in.next().image);
      }
    }
  }

  private void forceQuote() {
    put("force_quote", "");
    forceQuote = in.skip("*") ? null : Set.copyOf(names(","));
  }

  private void put(String name, String value) {
    if (options.put(name, value) != null) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "conflicting or redundant options");
    }
  }

  private CopyOptions checked() {
    String named = options.getOrDefault("format", "text");
    CopyOptions.Format format =
        switch (named) {
          case "text" -> CopyOptions.Format.TEXT;
          case "csv" -> CopyOptions.Format.CSV;
          case "binary" -> CopyOptions.Format.BINARY;
          default -> throw Errors.invalidArgument("COPY format \"" + named + "\" not recognized");
        };
    boolean csv = format == CopyOptions.Format.CSV;
    requireFor(csv, named, "quote", "escape", "force_quote");
    requireFor(format != CopyOptions.Format.BINARY, named, "delimiter", "null", "header");
    if (!options.getOrDefault("encoding", "utf8").matches("(?i)utf[-_]?8|unicode")) {
      throw Errors.unsupported("COPY only writes the encoding UTF8");
    }
    char delimiter = character("delimiter", csv ? ',' : '\t');
    char quote = character("quote", '"');
    String nullText = options.getOrDefault("null", csv ? "" : "\\N");
    // In the text format these would read as an escape sequence after a backslash.
    if (csv ? delimiter == quote : String.valueOf(delimiter).matches("[\\\\.a-z0-9]")) {
      throw Errors.invalidArgument("COPY delimiter cannot be \"" + delimiter + "\"");
    }
    if (nullText
        .chars()
        .anyMatch(c -> c == delimiter || c == '\n' || c == '\r' || (csv && c == quote))) {
      throw Errors.invalidArgument(
          "COPY's text for null cannot hold the delimiter, the quote or a line break");
    }
    return new CopyOptions(
        format, delimiter, nullText, header(), quote, character("escape", quote), forceQuote);
  }

  private void requireFor(boolean allowed, String format, String... names) {
    for (String name : names) {
      if (!allowed && options.containsKey(name)) {
        throw Errors.unsupported(
            "COPY cannot take " + name.toUpperCase(Locale.ROOT) + " in the format " + format);
      }
    }
  }

  private char character(String name, char otherwise) {
    String value = options.getOrDefault(name, String.valueOf(otherwise));
    if (!value.matches("[\\p{ASCII}&&[^\\r\\n]]")) {
      throw Errors.unsupported(
          "COPY " + name + " must be a single one-byte character, and no line break");
    }
    return value.charAt(0);
  }

  private boolean header() {
    return switch (options.getOrDefault("header", "false").toLowerCase(Locale.ROOT)) {
      case "true", "on", "1" -> true;
      case "false", "off", "0" -> false;
      default ->
          throw new GatewayException(ErrorCode.SYNTAX_ERROR, "header requires a Boolean value");
    };
  }
}
