package io.lakegate.sql.jsonpath;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter.Operator;
import io.lakegate.sql.value.Errors;
import io.lakegate.sql.value.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Reads a path by recursive descent. */
final class PathParser {
  private static final Map<String, Operator> COMPARISONS =
      Map.of(
          "==", Operator.EQ,
          "!=", Operator.NE,
          "<>", Operator.NE,
          "<", Operator.LT,
          "<=", Operator.LE,
          ">", Operator.GT,
          ">=", Operator.GE);

  private final PathTokens tokens;
  private final BiFunction<String, String, Predicate<String>> regex;
  private int filters;
  private int subscripts;

  PathParser(String text, BiFunction<String, String, Predicate<String>> regex) {
    this.tokens = new PathTokens(text);
    this.regex = regex;
  }

  static GatewayException error(String token) {
    return new GatewayException(
        ErrorCode.SYNTAX_ERROR,
        "syntax error at "
            + (token.isEmpty() ? "end" : "or near " + Errors.quoted(token))
            + " of jsonpath input");
  }

  JsonPath path() {
    if (tokens.peek().isEmpty()) {
      throw new GatewayException(
          ErrorCode.INVALID_TEXT_REPRESENTATION, "invalid input syntax for type jsonpath: \"\"");
    }
    boolean lax = tokens.skip("lax") || !tokens.skip("strict");
    Items items = or();
    tokens.expect("");
    return new JsonPath(lax, items);
  }

  private Items or() {
    return chain("||", () -> chain("&&", this::predicate));
  }

  private Items chain(String operator, Supplier<Items> term) {
    List<Items> terms = new ArrayList<>(List.of(term.get()));
    while (tokens.skip(operator)) {
      terms.add(term.get());
    }
    return terms.size() == 1
        ? terms.get(0)
        : Condition.either(terms.stream().map(this::condition).toList(), operator.equals("||"));
  }

  private Condition condition(Items items) {
    if (items instanceof Condition condition) {
      return condition;
    }
    throw error(tokens.peek());
  }

  private Items value(Items items) {
    if (items instanceof Condition) {
      throw error(tokens.peek());
    }
    return items;
  }

  private Items predicate() {
    if (tokens.skip("!")) {
      return Condition.not(condition(primary()));
    }
    Items left = sum();
    Operator comparison = COMPARISONS.get(tokens.peek());
    if (comparison != null) {
      tokens.next();
      return Condition.comparison(value(left), comparison, value(sum()));
    } else if (tokens.skip("is")) {
      tokens.expect("unknown");
      Condition tested = condition(left);
      return (Condition) search -> tested.holds(search) == null;
    } else if (tokens.skip("starts")) {
      tokens.expect("with");
      return Condition.startsWith(value(left), primary());
    } else if (tokens.skip("like_regex")) {
      String pattern = string();
      return Condition.matches(
          value(left), regex.apply(pattern, tokens.skip("flag") ? string() : ""));
    }
    return left;
  }

  private String string() {
    if (!tokens.peek().startsWith("\"")) {
      throw error(tokens.peek());
    }
    return PathTokens.name(tokens.next());
  }

  private Items sum() {
    return arithmetic(List.of("+", "-"), () -> arithmetic(List.of("*", "/", "%"), this::signed));
  }

  private Items arithmetic(List<String> operators, Supplier<Items> operand) {
    Items result = operand.get();
    while (operators.contains(tokens.peek())) {
      result = PathArithmetic.binary(value(result), tokens.next(), value(operand.get()));
    }
    return result;
  }

  private Items signed() {
    boolean negative = tokens.skip("-");
    if (negative || tokens.skip("+")) {
      return PathArithmetic.signed(value(signed()), negative);
    }
    Items items = primary();
    while (List.of(".", "[", "?").contains(tokens.peek())) {
      items = items.then(tokens.skip(".") ? member() : tokens.skip("[") ? elements() : filter());
    }
    return items;
  }

  private Items primary() {
    if (tokens.skip("exists")) {
      return Condition.exists(value(parenthesized()));
    } else if (tokens.peek().equals("(")) {
      return parenthesized();
    }
    String token = tokens.next();
    if (token.equals("$")) {
      return (search, found) -> found.accept(search.root);
    } else if (token.equals("@") && filters > 0) {
      return (search, found) -> found.accept(search.current);
    } else if (token.equalsIgnoreCase("last") && subscripts > 0) {
      return (search, found) -> found.accept(String.valueOf(search.last));
    } else if (token.startsWith("$")) {
      return variable(PathTokens.name(token.substring(1)));
    }
    String constant = constant(token);
    return (search, found) -> found.accept(constant);
  }

  private static String constant(String token) {
    if (token.startsWith("\"")) {
      return Json.quoted(PathTokens.name(token));
    } else if (!token.matches("true|false|null|\\.?\\d.*")) {
      throw error(token);
    }
    return Json.canonical(token.replaceFirst("^\\.", "0.").replaceFirst("\\.(?!\\d)", ""));
  }

  private static Items variable(String name) {
    return (search, found) ->
        found.accept(
            search.members(search.variables).stream()
                .filter(member -> member.key().equals(name))
                .findFirst()
                .orElseThrow(
                    () ->
                        new GatewayException(
                            ErrorCode.UNDEFINED_OBJECT,
                            "could not find jsonpath variable " + Json.quoted(name)))
                .json());
  }

  private Items parenthesized() {
    tokens.expect("(");
    Items inner = or();
    tokens.expect(")");
    return inner;
  }

  private Step member() {
    if (tokens.skip("*")) {
      return Step.anyMember();
    } else if (tokens.skip("**")) {
      return descendants();
    }
    String token = tokens.next();
    if (tokens.skip("(")) {
      Step method = Step.method(token.toLowerCase(Locale.ROOT));
      tokens.expect(")");
      return method;
    }
    return Step.member(PathTokens.name(token));
  }

  private Step descendants() {
    if (!tokens.skip("{")) {
      return Step.descendants(0, Step.LAST_LEVEL);
    }
    int first = level();
    int last = tokens.skip("to") ? level() : first;
    tokens.expect("}");
    return Step.descendants(first, last);
  }

  private int level() {
    if (tokens.skip("last")) {
      return Step.LAST_LEVEL;
    } else if (!tokens.peek().matches("\\d{1,9}")) {
      throw error(tokens.peek());
    }
    return Integer.parseInt(tokens.next());
  }

  private Step elements() {
    List<Step.Range> ranges = new ArrayList<>();
    subscripts++;
    if (!tokens.skip("*")) {
      do {
        Items from = value(sum());
        ranges.add(new Step.Range(from, tokens.skip("to") ? value(sum()) : from));
      } while (tokens.skip(","));
    }
    subscripts--;
    tokens.expect("]");
    return Step.elements(ranges);
  }

  private Step filter() {
    tokens.expect("?");
    filters++;
    Condition condition = condition(parenthesized());
    filters--;
    return Step.filter(condition);
  }
}
