package io.lakegate.sql.parse;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Gives a query a {@code LIMIT}, unless it has its own. */
public final class DefaultLimit {
  private DefaultLimit() {}

  /** Any other statement stays as it is. */
  public static ParsedSql apply(ParsedSql parsed, long rows) {
    if (!(parsed.command() instanceof Command.Query query)) {
      return parsed;
    }
    return new ParsedSql(
        parsed.sql(),
        new Command.Query(limited(query.query(), rows)),
        parsed.parameterCount(),
        parsed.template(),
        parsed.directive(),
        parsed.dialect());
  }

  private static SqlNode limited(SqlNode query, long rows) {
    SqlParserPos position = query.getParserPosition();
    if (query instanceof SqlWith with) {
      return new SqlWith(position, with.withList, limited(with.body, rows));
    }
    Syntax.Ordered ordered =
        SyntaxNode.of(query) instanceof Syntax.Ordered own
            ? own
            : new Syntax.Ordered(query, List.of(), null, null, false);
    if (ordered.limit() != null) {
      return query;
    }
    SqlNode limit = new SyntaxNode(position, new Syntax.Numeral(String.valueOf(rows)));
    return new SyntaxNode(
        position,
        new Syntax.Ordered(ordered.query(), ordered.order(), limit, ordered.offset(), false));
  }
}
