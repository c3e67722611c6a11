package io.lakegate.sql.parse;

import static io.lakegate.sql.parse.GrammarSupport.node;

import java.util.List;
import org.apache.calcite.sql.JoinType;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Parses MySQL's {@code FROM} clause. */
final class MysqlTableParser {
  private final MysqlTokens in;
  private final MysqlQueryParser queries;
  private final MysqlExpressionParser expressions;

  MysqlTableParser(MysqlTokens in, MysqlQueryParser queries, MysqlExpressionParser expressions) {
    this.in = in;
    this.queries = queries;
    this.expressions = expressions;
  }

  /** A comma binds more loosely than {@code JOIN}. */
  SqlNode from() {
    SqlNode left = joined();
    while (in.skip(",")) {
      left = GrammarSupport.join(left, JoinType.COMMA, false, joined(), null);
    }
    return left;
  }

  private boolean atJoin() {
    return in.isAny("join", "inner", "cross", "straight_join", "left", "right", "natural");
  }

  private SqlNode joined() {
    SqlNode left = primary();
    while (atJoin()) {
      left = join(left);
    }
    if (in.is("full")) {
      throw in.syntaxError()
          .withHint("MySQL has no FULL JOIN. Use a UNION of a LEFT and a RIGHT join.");
    }
    return left;
  }

  /** An inner join needs no condition, and a cross join may have one. */
  private SqlNode join(SqlNode left) {
    boolean natural = in.skip("natural");
    JoinType type =
        switch (in.skipAny("left", "right", "inner", "cross")) {
          case "left" -> JoinType.LEFT;
          case "right" -> JoinType.RIGHT;
          default -> JoinType.INNER;
        };
    if (type != JoinType.INNER) {
      in.skip("outer");
    }
    if (!in.skip("straight_join")) {
      in.expect("join");
    }
    SqlNode right = natural || type == JoinType.INNER ? primary() : in.nested(this::joined);
    SqlNode condition =
        natural
            ? null
            : in.skip("on") ? expressions.expression() : in.skip("using") ? in.nameList() : null;
    if (condition == null && !natural && type != JoinType.INNER) {
      throw in.syntaxError();
    }
    return GrammarSupport.join(left, type, natural, right, condition);
  }

  private SqlNode primary() {
    SqlParserPos position = in.position();
    boolean lateral = in.skip("lateral");
    if (in.is("(") && in.startsQuery(1)) {
      return aliased(node(position, new Syntax.Derived(in.parenthesized(queries::query), lateral)));
    } else if (in.is("(")) {
      return in.parenthesized(this::from);
    } else if (in.skip("{", "oj")) {
      SqlNode escaped = in.nested(this::joined);
      in.expect("}");
      return escaped;
    } else if (in.is("json_table", "(")) {
      throw in.unsupported("JSON_TABLE");
    }
    SqlIdentifier name = in.qualifiedName();
    boolean byTime = in.skip("for", "timestamp") || in.skip("for", "system_time");
    SqlNode version = null;
    if (byTime || in.skip("for", "version") || in.skip("for", "system_version")) {
      in.expect("as", "of");
      version = expressions.arithmetic();
    }
    if (in.is("partition", "(")) {
      throw in.unsupported("selecting partitions by name")
          .withHint("A WHERE clause skips the other partitions.");
    }
    SqlNode table = aliased(node(position, new Syntax.Table(name, version, byTime)));
    if (in.isAny("use", "force", "ignore")) {
      throw in.unsupported("an index hint").withHint("Remove it: Iceberg tables have no indexes.");
    }
    return table;
  }

  private SqlNode aliased(SqlNode source) {
    if (!in.skip("as") && (!in.atName() || in.is("full", "join") || in.is("full", "outer"))) {
      return source;
    }
    String alias = in.name();
    return node(
        source.getParserPosition(),
        new Syntax.Alias(
            source, alias, in.is("(") ? SqlIdentifier.simpleNames(in.nameList()) : List.of()));
  }
}
