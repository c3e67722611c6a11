package io.lakegate.sql.parse;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.CopyOptions;
import io.lakegate.api.session.Directive;
import io.lakegate.api.session.UploadFormat;
import io.lakegate.api.table.Quoting;
import io.lakegate.sql.value.Encodings;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Parses {@code COPY} in both directions, with its options in parentheses or in the older form. */
final class CopyParser {
  private static final Set<String> VALUES =
      Set.of("format", "delimiter", "null", "quote", "escape", "encoding");
  private static final Set<String> FLAGS = Set.of("header", "freeze");
  private static final Set<String> COLUMN_LISTS =
      Set.of("force_quote", "force_not_null", "force_null");

  private final TokenReader in;
  private final Map<String, String> options = new HashMap<>();

  /** A null stands for all columns. */
  private final Map<String, @Nullable Set<String>> columnLists = new HashMap<>();

  /** The reader has passed the word {@code COPY}. */
  CopyParser(TokenReader in) {
    this.in = in;
  }

  ParsedSql parse(List<Lexeme> tokens) {
    if (in.skip("(")) {
      return copyOut(query(), tokens);
    } else if (in.is("binary") && !Set.of("from", "to", "(", ".").contains(in.peek(1).word())) {
      put("format", in.next().image);
    }
    SqlParserPos position = new SqlParserPos(1, in.peek(0).beginColumn);
    List<String> table = names(".");
    List<String> columns = null;
    if (in.skip("(")) {
      columns = names(",");
      in.expect(")");
    }
    if (!in.skip("from")) {
      return copyOut(
          TokenReader.query(
              "SELECT "
                  + (columns == null ? "*" : String.join(", ", quoted(columns)))
                  + " FROM "
                  + String.join(".", quoted(table))),
          tokens);
    }
    endpoint("COPY can only read from STDIN", "psql's \\copy sends a file of the client.");
    SqlNode where = in.skip("where") ? SqlParser.expression(in.rest()) : null;
    in.expectEnd();
    return ParsedSql.of(
        tokens,
        new Command.Load(
            new SqlIdentifier(table, position),
            columns == null
                ? null
                : columns.stream().map(name -> new SqlIdentifier(name, position)).toList(),
            List.of(),
            where,
            null,
            uploadFormat()),
        ClientDialect.POSTGRES);
  }

  private ParsedSql copyOut(ParsedSql query, List<Lexeme> tokens) {
    in.expect("to");
    endpoint("COPY can only write to STDOUT", "psql's \\copy writes a file on the client.");
    in.expectEnd();
    requireFor(false, "COPY TO", "force_not_null", "force_null", "freeze");
    if (!options.getOrDefault("encoding", "utf8").matches("(?i)utf[-_]?8|unicode")) {
      throw Errors.unsupported("COPY only writes the encoding UTF8");
    } else if (matchesHeader()) {
      throw Errors.unsupported("cannot use \"match\" with HEADER in COPY TO");
    }
    return new ParsedSql(
        Lexeme.text(tokens),
        new Command.Unsupported("COPY"),
        0,
        "copy",
        Optional.of(new Directive.CopyOut(query, checked())),
        ClientDialect.POSTGRES);
  }

  /** Reads where the rows come from or go to, and the options after that. */
  private void endpoint(String refusal, String hint) {
    if (in.skipAny("stdin", "stdout").isEmpty()) {
      throw in.atEnd() ? in.syntaxError() : Errors.unsupported(refusal).withHint(hint);
    }
    in.skip("using");
    if (in.skip("delimiters")) {
      put("delimiter", in.next().image);
    }
    in.skip("with");
    if (in.skip("(")) {
      do {
        option();
      } while (in.skip(","));
      in.expect(")");
    } else {
      while (!in.atEnd() && !in.is("where")) {
        olderOption();
      }
    }
  }

  /** {@code FREEZE} asks for rows that need no later vacuum, as all rows here are. */
  private UploadFormat uploadFormat() {
    requireFor(false, "COPY FROM", "force_quote");
    TokenReader.flag("freeze", options.getOrDefault("freeze", "on"));
    return new UploadFormat.Copy(
        checked(),
        Encodings.ofPostgres(options.getOrDefault("encoding", "utf8")),
        matchesHeader(),
        requireNonNull(columnLists.getOrDefault("force_not_null", Set.of())),
        requireNonNull(columnLists.getOrDefault("force_null", Set.of())));
  }

  private ParsedSql query() {
    List<Lexeme> tokens = in.until(")");
    in.expect(")");
    return in.statement(tokens, Command.Query.class::isInstance);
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
    if (COLUMN_LISTS.contains(name)) {
      boolean listed = in.skip("(");
      columnList(name);
      if (listed) {
        in.expect(")");
      }
    } else if (FLAGS.contains(name) || VALUES.contains(name)) {
      put(name, FLAGS.contains(name) && (in.is(",") || in.is(")")) ? "true" : in.next().image);
    } else {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "option \"" + name + "\" not recognized");
    }
  }

  private void olderOption() {
    String word =
        in.skipAny(
            "binary",
            "csv",
            "header",
            "freeze",
            "force",
            "delimiter",
            "null",
            "quote",
            "escape",
            "encoding");
    switch (word) {
      case "" -> throw in.syntaxError();
      case "binary", "csv" -> put("format", word);
      case "header", "freeze" -> put(word, "true");
      case "force" -> {
        String list =
            in.skip("quote") ? "force_quote" : in.skip("not") ? "force_not_null" : "force_null";
        if (!list.equals("force_quote")) {
          in.expect("null");
        }
        columnList(list);
      }
      default -> {
        in.skip("as");
        put(word, in.next().image);
      }
    }
  }

  private void columnList(String option) {
    put(option, "");
    columnLists.put(
        option, option.equals("force_quote") && in.skip("*") ? null : Set.copyOf(names(",")));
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
    requireFor(
        csv,
        "the format " + named,
        "quote",
        "escape",
        "force_quote",
        "force_not_null",
        "force_null");
    boolean header =
        matchesHeader() || TokenReader.flag("header", options.getOrDefault("header", "off"));
    if (format == CopyOptions.Format.BINARY && header) {
      throw Errors.unsupported("cannot specify HEADER in BINARY mode");
    }
    requireFor(format != CopyOptions.Format.BINARY, "the format " + named, "delimiter", "null");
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
        format,
        delimiter,
        nullText,
        header,
        quote,
        character("escape", quote),
        columnLists.getOrDefault("force_quote", Set.of()));
  }

  private void requireFor(boolean allowed, String place, String... names) {
    for (String name : names) {
      if (!allowed && options.containsKey(name)) {
        throw Errors.unsupported(
            "COPY cannot take " + name.toUpperCase(Locale.ROOT) + " in " + place);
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

  private boolean matchesHeader() {
    return "match".equalsIgnoreCase(options.get("header"));
  }
}
