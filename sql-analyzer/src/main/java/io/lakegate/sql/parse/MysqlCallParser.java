package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.call;
import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.IDENTIFIER;
import static io.lakegate.sql.parse.generated.PostgresGrammarConstants.STRING_CONSTANT;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Parses MySQL's function calls, with the forms that have keywords between their arguments. */
final class MysqlCallParser {
  private static final Set<String> WITHOUT_PARENTHESES =
      Set.of(
          "current_date",
          "current_time",
          "current_timestamp",
          "current_user",
          "localtime",
          "localtimestamp",
          "utc_date",
          "utc_time",
          "utc_timestamp");
  private static final Set<String> RESERVED_NAMES =
      Set.of("left", "right", "insert", "mod", "interval");

  private final MysqlTokens in;
  private final MysqlExpressionParser expressions;
  private final MysqlQueryParser queries;

  MysqlCallParser(MysqlTokens in, MysqlExpressionParser expressions, MysqlQueryParser queries) {
    this.in = in;
    this.expressions = expressions;
    this.queries = queries;
  }

  boolean startsCall() {
    return WITHOUT_PARENTHESES.contains(in.word(0))
        || (in.word(1).equals("(") && (in.atName() || RESERVED_NAMES.contains(in.word(0))));
  }

  SqlNode parse() {
    SqlParserPos position = in.position();
    String name = in.next().image.toLowerCase(Locale.ROOT);
    if (!in.skip("(")) {
      return call(position, name, List.of());
    }
    SqlNode special = special(position, name);
    if (special != null) {
      in.expect(")");
      return special;
    }
    boolean star = name.equals("count") && in.skip("*");
    boolean distinct = !in.skip("all") && in.skip("distinct");
    List<SqlNode> arguments =
        new ArrayList<>(star || in.is(")") ? List.of() : expressions.expressions());
    List<SqlNode> order = List.of();
    if (name.equals("group_concat")) {
      order = queries.orderBy();
      SqlNode separator =
          node(position, new Syntax.Text(in.skip("separator") ? in.next(STRING_CONSTANT) : ","));
      SqlNode value =
          arguments.size() == 1 ? arguments.get(0) : call(position, "concat", arguments);
      arguments = List.of(value, separator);
      // MySQL finds the distinct values by sorting them.
      order =
          distinct && order.isEmpty()
              ? List.of(node(position, new Syntax.SortKey(value, false, true)))
              : order;
    }
    in.expect(")");
    in.skip("from", "first");
    in.skip("respect", "nulls");
    if (in.is("ignore", "nulls")) {
      throw in.unsupported("IGNORE NULLS");
    }
    return node(
        position,
        new Syntax.Call(
            List.of(name),
            arguments,
            star,
            distinct,
            order,
            false,
            null,
            in.skip("over") ? queries.window() : null));
  }

  /** Null, with nothing read, for a function whose arguments are a plain list. */
  private @Nullable SqlNode special(SqlParserPos position, String name) {
    return switch (name) {
      case "cast", "convert" -> cast(position, name);
      case "extract" -> call(position, name, expressions.unit(), after("from"));
      case "timestampdiff" -> call(position, name, expressions.unit(), after(","), after(","));
      case "timestampadd" -> {
        SqlNode unit = expressions.unit();
        SqlNode amount = after(",");
        yield call(position, "date_add", after(","), amount, unit);
      }
      case "date_add", "date_sub", "adddate", "subdate" -> shift(position, name);
      case "position" -> call(position, "locate", expressions.arithmetic(), after("in"));
      case "substring", "substr", "mid" -> {
        SqlNode text = expressions.expression();
        boolean keywords = in.is("from");
        yield call(
            position,
            name,
            text,
            after(keywords ? "from" : ","),
            in.skip(keywords ? "for" : ",") ? expressions.expression() : null);
      }
      case "trim" -> trim(position);
      case "char" -> {
        SqlNode bytes = call(position, name, expressions.expressions());
        yield in.skip("using") ? recoded(bytes) : bytes;
      }
      case "json_value" -> {
        SqlNode value = call(position, name, expressions.expression(), after(","));
        yield in.skip("returning") ? converted(value) : value;
      }
      case "get_format" -> {
        SqlNode type = node(position, new Syntax.Text(in.next(IDENTIFIER)));
        yield call(position, name, type, after(","));
      }
      case "match" -> throw in.unsupported("full-text search");
      default -> null;
    };
  }

  private SqlNode after(String word) {
    in.expect(word);
    return expressions.expression();
  }

  private SqlNode shift(SqlParserPos position, String name) {
    String function = name.contains("add") ? "date_add" : "date_sub";
    SqlNode point = expressions.expression();
    in.expect(",");
    return name.startsWith("date_") || expressions.atInterval()
        ? MysqlExpressionParser.shifted(function, point, expressions.interval())
        : call(
            position,
            function,
            point,
            expressions.expression(),
            node(position, new Syntax.Text("day")));
  }

  private SqlNode trim(SqlParserPos position) {
    String side = in.skipAny("both", "leading", "trailing");
    String function = side.isEmpty() || side.equals("both") ? "trim" : "trim " + side;
    SqlNode first =
        !side.isEmpty() && in.is("from")
            ? node(position, new Syntax.Text(" "))
            : expressions.expression();
    return side.isEmpty() && !in.is("from")
        ? call(position, function, first)
        : call(position, function, after("from"), first);
  }

  private SqlNode cast(SqlParserPos position, String name) {
    SqlNode value = expressions.expression();
    if (name.equals("convert") && in.skip("using")) {
      return recoded(value);
    }
    if (in.is("at", "time")) {
      throw in.unsupported("AT TIME ZONE").withHint("Use CONVERT_TZ.").at(position.getColumnNum());
    }
    in.expect(name.equals("cast") ? "as" : ",");
    return converted(value);
  }

  private SqlNode recoded(SqlNode value) {
    if (in.skip("binary")) {
      return call(value.getParserPosition(), "cast as binary", value);
    }
    MysqlDefinitionParser.characterSet(in);
    return call(value.getParserPosition(), "cast as char", value);
  }

  /** A cast is a call of {@code cast as TYPE}, with the type's sizes as further arguments. */
  private SqlNode converted(SqlNode value) {
    SqlParserPos position = in.position();
    String type =
        switch (in.word(0)) {
          case "char", "character", "nchar" -> "char";
          case "decimal", "dec" -> "decimal";
          case "double", "real" -> "double";
          case "signed",
              "unsigned",
              "binary",
              "date",
              "datetime",
              "time",
              "year",
              "float",
              "json" ->
              in.word(0);
          default -> throw in.syntaxError();
        };
    in.next();
    if (type.endsWith("signed") || type.equals("double")) {
      in.skipAny("integer", "int", "precision");
    }
    List<SqlNode> arguments = new ArrayList<>(List.of(value));
    if (in.is("(")) {
      arguments.addAll(
          in.parenthesized(
              () ->
                  in.list(() -> node(position, new Syntax.Numeral(String.valueOf(in.number()))))));
    }
    if (type.equals("char") && (in.skip("character", "set") || in.skip("charset"))) {
      MysqlDefinitionParser.characterSet(in);
    }
    return call(position, "cast as " + type, arguments);
  }
}
