package io.lakegate.sql.mysql;

import io.lakegate.api.type.TypeKind;
import io.lakegate.sql.bind.Binding;
import io.lakegate.sql.bind.ExpressionBinder;
import io.lakegate.sql.mysql.function.MysqlDateArithmetic;
import io.lakegate.sql.mysql.function.MysqlTexts;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import io.lakegate.sql.tree.Expr;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlCase;

/** Binds a call's arguments, where MySQL treats one by how it was written and not by its type. */
record WrittenArguments(ExpressionBinder expressions, Binding binding) {
  private static final String OF_NUMBERS = "[-+*/%]|div|mod|cast as ((un)?signed|double|decimal)";

  private static final Set<String> SHIFTS =
      Set.of("date_add", "date_sub", "addtime", "subtime", "str_to_date");

  // The functions that take their character set from all arguments, the first, or the others.
  private static final String BY_ALL =
      "concat|concat_ws|coalesce|ifnull|greatest|least|like|strcmp|find_in_set|regexp_substr";
  private static final String BY_FIRST =
      "upper|ucase|lower|lcase|reverse|[lr]?trim.*|[lr]pad|insert|replace|regexp_replace|instr"
          + "|left|right|mid|substr.*|repeat|quote|soundex|nullif|min|max|any_value";
  private static final String BY_OTHERS = "if|elt|make_set|export_set|date_format";

  List<Expr> of(Syntax.Call call) {
    List<Expr> values = expressions.bindAll(call.arguments());
    if (call.simpleName().matches(OF_NUMBERS)) {
      return IntStream.range(0, values.size())
          .mapToObj(
              i ->
                  isShift(call.arguments().get(i))
                      ? number(call.simpleName(), values.get(i))
                      : values.get(i))
          .toList();
    }
    return values.stream().anyMatch(value -> value.type().is(TypeKind.BYTEA))
            && isText(call, values)
        ? values.stream().map(this::text).toList()
        : values;
  }

  /** Whether the call reads its binary strings as text. */
  private boolean isText(Syntax.Call call, List<Expr> values) {
    if (call.simpleName().equals("nullif") || deciding(call).findAny().isEmpty()) {
      return false;
    }
    return deciding(call).noneMatch(i -> values.get(i).type().is(TypeKind.BYTEA))
        || (!hasFirm(call, values, type -> type == TypeKind.BYTEA)
            && hasFirm(call, values, type -> type.isString() || type.isJson()));
  }

  /** The indexes of the arguments that a call takes its character set from. */
  private static IntStream deciding(Syntax.Call call) {
    String name = call.simpleName();
    return IntStream.range(0, call.arguments().size())
        .filter(
            i ->
                name.matches(BY_ALL)
                    || name.matches(i == 0 ? BY_FIRST : BY_OTHERS)
                    || (name.equals("locate") && i == 1));
  }

  private Expr text(Expr value) {
    if (!value.type().is(TypeKind.BYTEA)) {
      return value;
    }
    return value instanceof Expr.Literal
        ? MysqlTexts.decoded(value).orElseThrow(MysqlTexts::notText)
        : binding.calls.call("_as_utf8", value);
  }

  private static boolean isShift(SqlNode node) {
    return SyntaxNode.of(node) instanceof Syntax.Call call && SHIFTS.contains(call.simpleName());
  }

  /** A shifted text is its digits, and an integer is rounded as a decimal is, to 60 seconds. */
  private Expr number(String use, Expr shifted) {
    if (shifted.type().kind().isString()) {
      return binding.calls.sql("translate($1, '- :', '')", List.of(shifted), null);
    }
    return use.endsWith("signed")
        ? binding.calls.call("_as_number", shifted)
        : MysqlDateArithmetic.isOfText(shifted)
            ? binding.calls.call("_as_float8", shifted)
            : shifted;
  }

  private boolean hasFirm(Syntax.Call call, List<Expr> values, Predicate<TypeKind> kind) {
    return deciding(call)
        .anyMatch(i -> kind.test(values.get(i).type().kind()) && isFirm(call.arguments().get(i)));
  }

  /**
   * Whether a string keeps its character set beside another, as that of a column or a cast does.
   * Beside such a text, {@code x'61'} and {@code UNHEX} are text too.
   */
  private boolean isFirm(SqlNode node) {
    if (SyntaxNode.of(node) instanceof Syntax.Call call) {
      return call.simpleName().matches("cast as (char|binary)|collate")
          || deciding(call).mapToObj(call.arguments()::get).anyMatch(this::isFirm);
    } else if (node instanceof SqlIdentifier) {
      TypeKind kind = expressions.bind(node).type().kind();
      return kind.isString() || kind.isJson() || kind == TypeKind.BYTEA;
    }
    return node instanceof SqlCase choice
        ? Stream.concat(
                choice.getThenOperands().stream(), Stream.ofNullable(choice.getElseOperand()))
            .anyMatch(this::isFirm)
        : SyntaxNode.isQuery(node);
  }
}
