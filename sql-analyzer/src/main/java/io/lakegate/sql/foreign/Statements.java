package io.lakegate.sql.foreign;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ClientDialect;
import io.lakegate.sql.bind.SqlDialects;
import io.lakegate.sql.foreign.lenient.LenientNodes;
import io.lakegate.sql.foreign.lenient.LoggedStatement;
import io.lakegate.sql.parse.Command;
import io.lakegate.sql.parse.ParsedSql;
import io.lakegate.sql.parse.SqlLimits;
import io.lakegate.sql.parse.Syntax;
import io.lakegate.sql.parse.SyntaxNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** Reduces statements to the queries that they read rows with, and notes their words. */
final class Statements {
  private static final int MAX_NESTING = 200;
  private static final Set<String> WITH_READS =
      Set.of("(", "select", "with", "insert", "unload", "delete", "update", "merge", "execute");
  private static final Set<String> WITHOUT_READS =
      Set.of(
          ("add alter analyze begin cache call clear comment commit copy create deallocate declare "
                  + "deny desc describe drop explain get grant list ls msck optimize prepare put "
                  + "refresh remove reset revoke rollback set show start table truncate uncache "
                  + "undrop unset use vacuum values")
              .split(" "));

  /** Of all that has been parsed, views included. */
  final List<String> words = new ArrayList<>();

  /** The arguments are those for its question marks. */
  record Parsed(SqlNode query, List<SqlNode> arguments) {}

  /** The prepared text is the one that {@code sql} runs, if that is an {@code EXECUTE}. */
  List<Parsed> parse(String sql, @Nullable String prepared, Dialect dialect) {
    List<Parsed> queries = new ArrayList<>();
    for (LoggedStatement statement : split(sql, dialect)) {
      List<String> own = statement.words();
      if (!reads(own)) {
        continue;
      }
      SqlNode query = query(statement, dialect);
      if (SyntaxNode.of(query) instanceof Syntax.Call execute
          && execute.simpleName().equals(LenientNodes.EXECUTE)) {
        String text =
            SyntaxNode.of(execute.arguments().get(0)) instanceof Syntax.Text immediate
                ? immediate.value()
                : prepared;
        if (text == null) {
          throw new UnreadableSql("it executes a prepared statement whose text is not given");
        }
        SqlNodeList arguments = (SqlNodeList) execute.arguments().get(1);
        parse(text, null, dialect)
            .forEach(each -> queries.add(new Parsed(each.query(), arguments)));
      } else {
        words.addAll(own);
        queries.add(new Parsed(query, List.of()));
      }
    }
    return queries;
  }

  private static List<LoggedStatement> split(String sql, Dialect dialect) {
    List<LoggedStatement> statements;
    try {
      statements = LoggedStatement.split(sql, dialect != Dialect.TRINO, dialect == Dialect.SPARK);
    } catch (GatewayException e) {
      throw e.code() == ErrorCode.SYNTAX_ERROR ? cutOff("a quote") : WorkLimit.tooComplex();
    }
    for (LoggedStatement statement : statements) {
      if (statement.nesting() < 0) {
        throw cutOff("a bracket");
      } else if (statement.nesting() > MAX_NESTING) {
        throw new UnreadableSql("its brackets are nested more than " + MAX_NESTING + " deep");
      }
    }
    return statements;
  }

  private static boolean reads(List<String> words) {
    String verb = words.get(0);
    if (verb.equals("create") && words.contains("table")) {
      return words.indexOf("table") < words.indexOf("as");
    } else if (!WITH_READS.contains(verb) && !WITHOUT_READS.contains(verb)) {
      throw new UnreadableSql("it does not begin like an SQL statement");
    }
    return WITH_READS.contains(verb);
  }

  private static SqlNode query(LoggedStatement statement, Dialect dialect) {
    try {
      return (dialect == Dialect.TRINO ? asTrinoQuery(statement.text()) : Optional.<SqlNode>empty())
          .orElseGet(statement::query);
    } catch (GatewayException e) {
      // Its message quotes the text.
      throw new UnreadableSql("its clauses cannot be made out, at character " + e.position());
    }
  }

  /** Empty for what the gateway's own Trino dialect does not take, such as Athena's additions. */
  private static Optional<SqlNode> asTrinoQuery(String sql) {
    try {
      List<ParsedSql> script =
          SqlDialects.of(ClientDialect.TRINO).script(sql, Set.of(), SqlLimits.HIGHEST);
      return script.size() == 1 && script.get(0).command() instanceof Command.Query query
          ? Optional.of(query.query())
          : Optional.empty();
    } catch (GatewayException refused) {
      return Optional.empty();
    }
  }

  private static UnreadableSql cutOff(String what) {
    return new UnreadableSql(what + " is never closed: the text is cut off, or of another dialect");
  }
}
