package io.lakegate.sql.parse;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.Quoting;
import io.lakegate.api.table.StoredExpression;
import io.lakegate.sql.parse.generated.CommonConstants;
import io.lakegate.sql.parse.generated.Token;
import io.lakegate.sql.value.Errors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** An expression of a table's definition, with the tokens from which it can be stored as text. */
public record WrittenExpression(SqlNode node, Token first, Token last) {
  /**
   * Spells it so that it means the same under any session's settings.
   *
   * @param ids gives the field id of a column of the table, or throws
   */
  public StoredExpression stored(
      StoredExpression.Dialect dialect, String table, Function<String, OptionalInt> ids) {
    Map<Integer, SqlIdentifier> names = new HashMap<>();
    collect(node, names);
    if (node instanceof SqlIdentifier name && name.isSimple()) {
      return StoredExpression.ofColumn(id(name, 0, ids));
    }
    List<String> text = new ArrayList<>();
    List<Integer> columns = new ArrayList<>();
    StringBuilder part = new StringBuilder();
    for (Token token = first; ; token = token.next) {
      SqlIdentifier name = names.get(token.beginColumn);
      if (name == null) {
        part.append(spelt((Lexeme) token, dialect));
      } else {
        boolean qualified =
            !name.isSimple()
                && name.names.get(0).equals(table)
                && ids.apply(name.names.get(1)).isPresent();
        token = qualified ? token.next.next : token;
        columns.add(id(name, qualified ? 1 : 0, ids));
        text.add(part.toString());
        part.setLength(0);
      }
      if (token.beginColumn == last.beginColumn) {
        text.add(part.toString());
        return new StoredExpression(dialect, text, columns);
      }
      part.append(touches((Lexeme) token, (Lexeme) token.next) ? "" : " ");
    }
  }

  private static int id(SqlIdentifier name, int part, Function<String, OptionalInt> ids) {
    return ids.apply(name.names.get(part))
        .orElseThrow(
            () ->
                new GatewayException(
                        ErrorCode.UNDEFINED_COLUMN,
                        "column \"" + name.names.get(part) + "\" does not exist")
                    .at(SyntaxNode.position(name)));
  }

  private static boolean touches(Lexeme token, Lexeme next) {
    return Lexeme.text(token, next).length() == token.written().length() + next.written().length();
  }

  private static String spelt(Lexeme token, StoredExpression.Dialect dialect) {
    if (token.kind == CommonConstants.PARAMETER_MARKER || token.kind == CommonConstants.VARIABLE) {
      throw Errors.unsupported("a table's definition cannot hold a parameter or a variable")
          .at(token.beginColumn);
    } else if (dialect != StoredExpression.Dialect.MYSQL) {
      // Flight's clients double the question marks of operators.
      return token.kind == CommonConstants.OTHER_OPERATOR ? token.image : token.written();
    } else if (token.word().equals("||")) {
      throw Errors.unsupported("a table's definition cannot hold ||, which depends on sql_mode")
          .withHint("Use OR or CONCAT.")
          .at(token.beginColumn);
    }
    return switch (token.kind) {
      case CommonConstants.STRING_CONSTANT -> Quoting.literal(token.image.replace("\\", "\\\\"));
      case CommonConstants.BYTES_CONSTANT -> "x'" + token.image + "'";
      case CommonConstants.QUOTED_IDENTIFIER -> Quoting.mysqlIdentifier(token.image);
      default -> token.written();
    };
  }

  /** The names of columns, by their positions. */
  private static void collect(@Nullable SqlNode node, Map<Integer, SqlIdentifier> names) {
    if (node instanceof SqlIdentifier name) {
      names.put(SyntaxNode.position(name), name);
    } else if (node != null && SyntaxNode.isQuery(node)) {
      throw Errors.unsupported("cannot use a subquery in a table's definition")
          .at(SyntaxNode.position(node));
    } else if (node instanceof SqlNodeList list) {
      list.forEach(each -> collect(each, names));
    } else if (node instanceof SyntaxNode) {
      operands(requireNonNull(SyntaxNode.of(node))).forEach(each -> collect(each, names));
    } else if (node instanceof SqlCall call) {
      call.getOperandList().forEach(each -> collect(each, names));
    }
  }

  private static List<@Nullable SqlNode> operands(Syntax syntax) {
    List<@Nullable SqlNode> all = new ArrayList<>();
    if (syntax instanceof Syntax.Operator operator) {
      all.addAll(operator.operands());
    } else if (syntax instanceof Syntax.Call call) {
      all.addAll(call.arguments());
    } else if (syntax instanceof Syntax.Quantified test) {
      all.addAll(List.of(test.left(), test.right()));
    } else if (syntax instanceof Syntax.Subscripts subscripts) {
      all.add(subscripts.operand());
      subscripts.brackets().forEach(each -> all.addAll(Arrays.asList(each.from(), each.to())));
    } else if (syntax instanceof Syntax.Variadic last) {
      all.add(last.array());
    } else if (syntax instanceof Syntax.Is test) {
      all.add(test.operand());
    } else if (syntax instanceof Syntax.Cast cast) {
      all.add(cast.operand());
    } else if (syntax instanceof Syntax.Collate collate) {
      all.add(collate.operand());
    } else if (syntax instanceof Syntax.Field field) {
      all.add(field.operand());
    } else if (syntax instanceof Syntax.Alias argument) {
      all.add(argument.operand());
    }
    return all;
  }
}
