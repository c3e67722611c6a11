package io.lakegate.sql.parse;

import static java.util.stream.Collectors.joining;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.parse.generated.CommonConstants;
import io.lakegate.sql.parse.generated.Token;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** The text of a view's query. */
public final class ViewSyntax {
  private ViewSyntax() {}

  /** The text of a query that is to be stored, from one token through another. */
  public static String text(Token first, Token last) {
    for (Token token = first;
        token.beginColumn <= last.beginColumn && token.kind != CommonConstants.EOF;
        token = token.next) {
      if (token.kind == CommonConstants.VARIABLE) {
        throw new GatewayException(ErrorCode.SYNTAX_ERROR, "a view cannot read a variable")
            .at(token.beginColumn);
      }
    }
    return Lexeme.text(first, last);
  }

  /** The name, in the session's own schema. */
  static SqlIdentifier temporary(SqlIdentifier name) {
    if (!name.isSimple() && !name.names.get(0).equals(TableName.TEMP_SCHEMA)) {
      throw new GatewayException(
              ErrorCode.INVALID_TABLE_DEFINITION,
              "cannot create temporary relation in non-temporary schema")
          .at(SyntaxNode.position(name));
    }
    return name.isSimple() ? name.add(0, TableName.TEMP_SCHEMA, name.getParserPosition()) : name;
  }

  /** What a recursive view stands for. */
  static String recursive(String name, List<String> columns, String query) {
    if (columns.isEmpty()) {
      throw new GatewayException(
          ErrorCode.SYNTAX_ERROR, "a recursive view needs a list of its columns");
    }
    return "WITH RECURSIVE %1$s (%2$s) AS (%3$s) SELECT %2$s FROM %1$s"
        .formatted(
            Quoting.identifier(name),
            columns.stream().map(Quoting::identifier).collect(joining(", ")),
            query);
  }

  /** The one query that a view's text must be, whoever wrote it. */
  public static SqlNode query(List<ParsedSql> script) {
    if (script.size() != 1 || !(script.get(0).command() instanceof Command.Query query)) {
      throw new GatewayException(ErrorCode.SYNTAX_ERROR, "a view must be one query");
    } else if (script.get(0).parameterCount() > 0) {
      throw new GatewayException(ErrorCode.UNDEFINED_PARAMETER, "a view cannot have parameters");
    }
    return query.query();
  }
}
