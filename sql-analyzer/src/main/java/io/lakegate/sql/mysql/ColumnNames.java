package io.lakegate.sql.mysql;

import static io.lakegate.sql.parse.GrammarSupport.node;
import static io.lakegate.sql.parse.generated.CommonConstants.MINUS;
import static io.lakegate.sql.parse.generated.CommonConstants.STRING_CONSTANT;
import static java.util.stream.Collectors.joining;

import io.lakegate.sql.parse.Lexeme;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.parse.generated.Token;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Gives a query's columns the names that MySQL gives them. */
final class ColumnNames {
  /** MySQL cuts the name that it makes from an expression's text. */
  private static final int MAX_LENGTH = 255;

  private ColumnNames() {}

  static SqlNode aliased(SqlParserPos position, SqlNode value, String name) {
    return node(position, new Syntax.Alias(value, name.stripLeading(), List.of()));
  }

  /** Anything but a column is named after its text, which runs between these tokens. */
  static SqlNode implied(SqlParserPos position, SqlNode value, Token first, Token last) {
    Syntax syntax = SyntaxNode.of(value);
    String name;
    if (value instanceof SqlIdentifier || syntax instanceof Syntax.Star) {
      return value;
    } else if (syntax instanceof Syntax.Text text) {
      name = shortened(first.kind == STRING_CONSTANT ? first.image : text.value());
    } else if (value instanceof SqlLiteral literal && literal.getValue() == null) {
      name = "NULL";
    } else if (syntax instanceof Syntax.Numeral number
        && !number.digits().startsWith("-")
        && first.kind != MINUS) {
      name = number.digits();
    } else {
      name = shortened(Lexeme.text(first, last));
    }
    return aliased(position, value, name);
  }

  private static String shortened(String text) {
    return text.codePoints()
        .limit(MAX_LENGTH)
        .takeWhile(c -> c != 0)
        .mapToObj(Character::toString)
        .collect(joining());
  }

  /** A query of these rows, whose columns are {@code column_0} and so on. */
  static SqlNode ofValues(SqlParserPos position, List<List<SqlNode>> rows) {
    SqlNode values =
        node(position, new Syntax.Derived(node(position, new Syntax.Values(rows)), false));
    List<String> names =
        IntStream.range(0, rows.get(0).size()).mapToObj(i -> "column_" + i).toList();
    SqlNode table = node(position, new Syntax.Alias(values, "values", names));
    List<SqlNode> all = List.of(node(position, new Syntax.Star(null)));
    return node(
        position, new Syntax.Select(false, List.of(), all, table, null, null, null, Map.of()));
  }
}
