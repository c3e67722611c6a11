package io.lakegate.sql.parse;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.sql.Explanation;
import io.lakegate.sql.value.Errors;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Parses the words of {@code EXPLAIN}, and leaves the statement after them to its grammar. */
public final class ExplainParser {
  private static final Set<String> FLAGS =
      Set.of("analyze", "verbose", "costs", "settings", "buffers", "wal", "timing", "summary");

  private static final Set<String> VERBS =
      Set.of(
          "select", "values", "table", "with", "insert", "update", "delete", "merge", "replace",
          "(");

  private final List<Lexeme> tokens;
  private final TokenReader in;
  private final Map<String, Boolean> flags = new HashMap<>();
  private Explanation.Format format = Explanation.Format.TEXT;

  private ExplainParser(List<Lexeme> tokens) {
    this.tokens = tokens;
    this.in = new TokenReader(tokens);
  }

  /** Empty for any other statement, {@code EXPLAIN ROUTE} included. */
  static Optional<ParsedSql> postgres(List<Lexeme> tokens) {
    ExplainParser parser = new ExplainParser(tokens);
    if (!parser.in.skip("explain") || parser.in.is("route")) {
      return Optional.empty();
    }
    parser.postgresOptions();
    return Optional.of(parser.explain(SqlParser::statement));
  }

  /** Also empty where the words describe a table. */
  public static Optional<ParsedSql> mysql(
      List<Lexeme> tokens, Function<List<Lexeme>, ParsedSql> grammar) {
    ExplainParser parser = new ExplainParser(tokens);
    TokenReader in = parser.in;
    boolean explains =
        !in.skipAny("explain", "describe", "desc").isEmpty()
            && (VERBS.contains(in.peek(0).word())
                || in.is("analyze")
                || in.is("for")
                || (in.is("format") && in.peek(1).word().equals("=")));
    if (!explains) {
      return Optional.empty();
    }
    parser.mysqlOptions();
    return Optional.of(parser.explain(grammar));
  }

  /** Empty for any other statement, {@code EXPLAIN ROUTE} included. */
  public static Optional<ParsedSql> trino(
      List<Lexeme> tokens, Function<List<Lexeme>, ParsedSql> grammar) {
    ExplainParser parser = new ExplainParser(tokens);
    if (!parser.in.skip("explain") || parser.in.is("route")) {
      return Optional.empty();
    }
    parser.trinoOptions();
    return Optional.of(parser.explain(grammar));
  }

  private void trinoOptions() {
    format = Explanation.Format.TRINO;
    flags.put("analyze", in.skip("analyze"));
    flags.put("verbose", flag("analyze", false) && in.skip("verbose"));
    if (in.is("(") && !VERBS.contains(in.peek(1).word())) {
      in.next();
      do {
        String option = in.next().image + " " + in.next().image;
        if (!option.equals("format text") && !option.equals("type logical")) {
          throw Errors.unsupported(
              "EXPLAIN (" + option.toUpperCase(Locale.ROOT) + ") is not supported");
        }
      } while (in.skip(","));
      in.expect(")");
    }
  }

  private void postgresOptions() {
    if (in.is("(") && !VERBS.contains(in.peek(1).word())) {
      in.next();
      do {
        option();
      } while (in.skip(","));
      in.expect(")");
    } else {
      flags.put("analyze", !in.skipAny("analyze", "analyse").isEmpty());
      flags.put("verbose", in.skip("verbose"));
    }
    for (String name : List.of("timing", "wal")) {
      if (flag(name, false) && !flag("analyze", false)) {
        throw Errors.invalidArgument(
            "EXPLAIN option " + name.toUpperCase(Locale.ROOT) + " requires ANALYZE");
      }
    }
  }

  private void option() {
    String name = in.next().image.replace("analyse", "analyze");
    String value = in.is(",") || in.is(")") ? "on" : in.next().image.toLowerCase(Locale.ROOT);
    if (name.equals("format")) {
      if (!Set.of("text", "json", "yaml", "xml").contains(value)) {
        throw Errors.invalidArgument(
            "unrecognized value for EXPLAIN option \"format\": \"" + value + "\"");
      }
      format = Explanation.Format.valueOf(value.toUpperCase(Locale.ROOT));
    } else if (FLAGS.contains(name)) {
      flags.put(name, TokenReader.flag(name, value));
    } else {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "unrecognized EXPLAIN option \"" + name + "\"");
    }
  }

  private void mysqlOptions() {
    boolean analyze = in.skip("analyze");
    String name = analyze ? "tree" : "traditional";
    if (in.skip("format")) {
      in.expect("=");
      name = in.next().image.toLowerCase(Locale.ROOT);
    }
    format =
        switch (name) {
          case "traditional" -> Explanation.Format.TABLE;
          case "tree" -> Explanation.Format.MYSQL_TREE;
          case "json" -> Explanation.Format.MYSQL_JSON;
          default -> throw Errors.invalidArgument("Unknown EXPLAIN format name: '" + name + "'");
        };
    if (analyze && format != Explanation.Format.MYSQL_TREE) {
      throw Errors.unsupported("EXPLAIN ANALYZE has only the format TREE");
    }
    flags.put("analyze", analyze);
    flags.put("summary", false);
  }

  private boolean flag(String name, boolean otherwise) {
    return flags.getOrDefault(name, otherwise);
  }

  private ParsedSql explain(Function<List<Lexeme>, ParsedSql> grammar) {
    Lexeme verb = in.peek(0);
    if (Set.of("execute", "declare", "for", "into").contains(verb.word())) {
      throw Errors.unsupported(
              "EXPLAIN " + verb.word().toUpperCase(Locale.ROOT) + " is not supported")
          .withHint("Put the statement itself after EXPLAIN.");
    } else if (!VERBS.contains(verb.word()) && !in.is("create")) {
      throw in.syntaxError();
    }
    ParsedSql explained = grammar.apply(in.rest());
    if (verb.word().equals("create")
        && !(explained.command() instanceof Command.Table table
            && table.command() instanceof TableCommand.Create create
            && create.query() != null)) {
      throw verb.syntaxError();
    }
    boolean analyze = flag("analyze", false);
    Explanation.Options options =
        new Explanation.Options(
            format,
            analyze,
            flag("verbose", false),
            flag("costs", true),
            flag("timing", analyze),
            flag("summary", analyze));
    return new ParsedSql(
        Lexeme.text(tokens),
        new Command.Explain(explained, options),
        explained.parameterCount(),
        explained.template(),
        Optional.empty(),
        explained.dialect());
  }
}
