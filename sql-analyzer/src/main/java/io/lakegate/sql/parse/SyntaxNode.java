package io.lakegate.sql.parse;

import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Carries one {@link Syntax} construct in Calcite's tree. */
public final class SyntaxNode extends SqlCall {
  private static final SqlOperator CONSTRUCT = new SqlSpecialOperator("CONSTRUCT", SqlKind.OTHER);
  private static final SqlOperator QUERY = new SqlSpecialOperator("QUERY", SqlKind.SELECT);

  private final Syntax syntax;

  SyntaxNode(SqlParserPos position, Syntax syntax) {
    super(position);
    this.syntax = syntax;
  }

  /** The construct in a node, or null for a node of Calcite's own. */
  public static @Nullable Syntax of(@Nullable SqlNode node) {
    return node instanceof SyntaxNode wrapper ? wrapper.syntax : null;
  }

  /** Where a node starts in the client's text, as {@link GatewayException#position} counts. */
  public static int position(SqlNode node) {
    return node.getParserPosition().getColumnNum();
  }

  /** Those of one of Calcite's calls. */
  public static List<SqlNode> operands(SqlNode call) {
    return ((SqlCall) call).getOperandList();
  }

  public static boolean isQuery(SqlNode node) {
    return node.isA(SqlKind.QUERY);
  }

  @Override
  public SqlOperator getOperator() {
    boolean query =
        syntax instanceof Syntax.Select
            || syntax instanceof Syntax.Values
            || syntax instanceof Syntax.Ordered;
    return query ? QUERY : CONSTRUCT;
  }

  @Override
  public List<SqlNode> getOperandList() {
    return List.of();
  }

  @Override
  public String toString() {
    return syntax.toString();
  }
}
