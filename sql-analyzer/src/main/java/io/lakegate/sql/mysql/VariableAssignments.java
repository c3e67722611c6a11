package io.lakegate.sql.mysql;

import io.lakegate.sql.parse.Command;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Gathers the assignments of one {@code SET}. */
final class VariableAssignments {
  private final List<Command.VariableAssignment> all = new ArrayList<>();
  private boolean global;

  static boolean isUsers(String written) {
    return bare(written).startsWith("@");
  }

  private static String bare(String written) {
    return written.replaceFirst("^@@((global|persist|persist_only|session|local)\\.)?", "");
  }

  /** It holds for all the names with no signs that follow. */
  void enterScope(String scope) {
    global = !scope.equals("session") && !scope.equals("local");
  }

  /** A name that is written with signs has its own scope. */
  void add(String written, boolean signed, SqlNode value) {
    all.add(
        new Command.VariableAssignment(
            signed ? written.matches("@@(global|persist\\w*)\\..*") : global,
            bare(written),
            value));
  }

  void addCharacterSet(SqlNode name) {
    for (String use : List.of("client", "connection", "results")) {
      all.add(new Command.VariableAssignment(false, "character_set_" + use, name));
    }
  }

  void addCollation(SqlNode name) {
    all.add(new Command.VariableAssignment(false, "collation_connection", name));
  }

  Command command() {
    return new Command.SetVariables(List.copyOf(all));
  }
}
