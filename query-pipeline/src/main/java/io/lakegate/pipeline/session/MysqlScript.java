package io.lakegate.pipeline.session;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ParsedStatement;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** The statements of one text, any of which may change what quotes mean in those after it. */
final class MysqlScript {
  private final Supplier<List<ParsedStatement>> parser;
  private Set<String> sqlModes;
  private List<ParsedStatement> statements;

  /** The parser reads the text under the session's modes of the moment. */
  MysqlScript(Supplier<List<ParsedStatement>> parser, Set<String> sqlModes) {
    this.parser = parser;
    this.sqlModes = sqlModes;
    this.statements = parser.get();
  }

  int size() {
    return statements.size();
  }

  ParsedStatement statement(int index) {
    return statements.get(index);
  }

  void follow(Set<String> currentModes) {
    if (currentModes.equals(sqlModes)) {
      return;
    }
    List<ParsedStatement> again = parser.get();
    if (again.size() != statements.size()) {
      throw new GatewayException(
              ErrorCode.SYNTAX_ERROR,
              "The new sql_mode changes where the statements of this text end")
          .withHint("Send the SET by itself.");
    }
    statements = again;
    sqlModes = currentModes;
  }
}
