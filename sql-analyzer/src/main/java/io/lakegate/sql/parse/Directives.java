package io.lakegate.sql.parse;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.session.ClientDialect;
import io.lakegate.api.session.Directive;
import io.lakegate.sql.Statement;
import io.lakegate.sql.parse.generated.CommonConstants;
import io.lakegate.sql.value.Errors;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;

/**
 * Parses the statements about cursors and prepared statements, and those that wrap another or tidy
 * a session.
 */
final class Directives {
  private static final Set<Class<?>> PREPARABLE =
      Set.of(
          Command.Query.class,
          Command.With.class,
          Command.Returning.class,
          Command.Insert.class,
          Command.Update.class,
          Command.Delete.class,
          Command.Merge.class);

  private final TokenReader in;

  private Directives(TokenReader in) {
    this.in = in;
  }

  /** Empty for any other statement. */
  static Optional<ParsedSql> parse(List<Lexeme> tokens) {
    TokenReader in = new TokenReader(tokens);
    if (in.is("show") && in.peek(1).written().equalsIgnoreCase("create")) {
      return Optional.of(showCreate(in, Lexeme.text(tokens)));
    }
    if (in.skip("copy")) {
      return Optional.of(new CopyParser(in).parse(tokens));
    }
    String verb =
        in.skipAny(
            "declare", "fetch", "move", "close", "prepare", "execute", "unlisten", "discard");
    if (verb.isEmpty() || (verb.equals("discard") && in.is("all"))) {
      return ExplainParser.postgres(tokens);
    }
    String text = Lexeme.text(tokens);
    Directives parser = new Directives(in);
    ParsedSql parsed =
        verb.equals("unlisten") || verb.equals("discard")
            ? new ParsedSql(
                text,
                new Command.Session(new Statement.NothingToDrop(parser.dropped(verb))),
                0,
                verb)
            : new ParsedSql(
                text,
                new Command.Unsupported(verb.toUpperCase(Locale.ROOT)),
                0,
                verb,
                Optional.of(parser.directive(verb)),
                ClientDialect.POSTGRES);
    in.expectEnd();
    return Optional.of(parsed);
  }

  /** PostgreSQL has no such statement, but people and models who know other engines expect it. */
  private static ParsedSql showCreate(TokenReader in, String text) {
    List.of("show", "create", "table").forEach(in::expect);
    StringJoiner name = new StringJoiner(".");
    do {
      name.add('"' + in.name().replace("\"", "\"\"").replace("'", "''") + '"');
    } while (in.skip("."));
    in.expectEnd();
    ParsedSql query =
        TokenReader.query("SELECT pg_get_tabledef('" + name + "') AS \"Create Table\"");
    return new ParsedSql(text, query.command(), 0, query.template());
  }

  private String dropped(String verb) {
    if (verb.equals("unlisten")) {
      if (!in.skip("*")) {
        in.name();
      }
      return "UNLISTEN";
    }
    return switch (in.skipAny("plans", "sequences", "temp", "temporary")) {
      case "plans" -> "DISCARD PLANS";
      case "sequences" -> "DISCARD SEQUENCES";
      case "temp", "temporary" -> "DISCARD TEMP";
      default -> throw in.syntaxError();
    };
  }

  private Directive directive(String verb) {
    return switch (verb) {
      case "declare" -> declare();
      case "close" -> new Directive.Close(in.skip("all") ? null : in.name());
      case "prepare" -> prepare();
      case "execute" -> execute();
      default -> fetch(verb.equals("move"));
    };
  }

  private Directive declare() {
    String name = in.name();
    boolean binary = false;
    while (!in.skip("cursor")) {
      switch (in.skipAny("binary", "insensitive", "asensitive", "no", "scroll")) {
        case "binary" -> binary = true;
        case "no" -> in.expect("scroll");
        case "scroll" ->
            throw Errors.unsupported("a SCROLL cursor is not supported")
                .withHint("Leave out SCROLL: cursors only go forward.");
        case "" -> throw in.syntaxError();
        default -> {} // A cursor always reads one snapshot.
      }
    }
    String hold = in.skipAny("with", "without");
    if (!hold.isEmpty()) {
      in.expect("hold");
    }
    in.expect("for");
    return new Directive.Declare(
        name,
        binary,
        hold.equals("with"),
        in.statement(in.rest(), Command.Query.class::isInstance));
  }

  private Directive fetch(boolean move) {
    // A direction's word that ends the statement is the cursor's name.
    String direction =
        in.peek(1).kind == CommonConstants.EOF
            ? ""
            : in.skipAny(
                "next", "prior", "first", "last", "absolute", "relative", "forward", "backward");
    Directive.Step step =
        switch (direction) {
          case "first", "last", "absolute" -> Directive.Step.ABSOLUTE;
          case "relative" -> Directive.Step.RELATIVE;
          default -> Directive.Step.FORWARD;
        };
    long count =
        switch (direction) {
          case "next", "first" -> 1;
          case "prior", "last" -> -1;
          case "absolute", "relative" -> number();
          case "backward" -> -count();
          default -> count();
        };
    in.skipAny("from", "in");
    return new Directive.Fetch(in.name(), move, step, count);
  }

  private long count() {
    if (in.skip("all")) {
      return Long.MAX_VALUE;
    }
    return in.is("-") || in.is("+") || in.peek(0).kind == CommonConstants.NUMBER_CONSTANT
        ? number()
        : 1;
  }

  private long number() {
    String sign = in.skipAny("-", "+");
    if (!in.peek(0).written().matches("\\d{1,18}")) {
      throw in.syntaxError();
    }
    return Long.parseLong(sign + in.next().image);
  }

  private Directive prepare() {
    String name = in.name();
    List<String> types = in.items();
    in.expect("as");
    String casts =
        IntStream.range(0, types.size())
            .mapToObj(i -> "CAST($" + (i + 1) + " AS " + types.get(i) + ")")
            .collect(joining(", "));
    return new Directive.Prepare(
        name,
        types.isEmpty() ? null : TokenReader.query("SELECT " + casts),
        in.statement(in.rest(), command -> PREPARABLE.contains(command.getClass())));
  }

  private Directive execute() {
    String name = in.name();
    List<String> arguments = in.items();
    if (arguments.isEmpty()) {
      return new Directive.Execute(name, null);
    }
    ParsedSql texts =
        TokenReader.query(
            arguments.stream()
                .map(each -> "CAST(" + each + " AS text)")
                .collect(joining(", ", "SELECT ", "")));
    return new Directive.Execute(
        name,
        new ParsedSql(
            texts.sql(),
            new Command.Arguments(texts.command()),
            texts.parameterCount(),
            texts.template()));
  }
}
