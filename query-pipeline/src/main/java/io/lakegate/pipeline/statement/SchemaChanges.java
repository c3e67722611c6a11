package io.lakegate.pipeline.statement;

import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.TableName;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** The handlers of statements that only change what a catalog lists. */
final class SchemaChanges {
  private SchemaChanges() {}

  static StatementHandler createSchema(Statement.CreateSchema create) {
    return execution ->
        LakeWrites.done(
            "CREATE SCHEMA",
            execution.changes().createSchema(create.schema(), create.ifNotExists()),
            LakeWrites.exists("schema", create.schema().name()));
  }

  static StatementHandler dropSchema(Statement.DropSchema drop) {
    return execution ->
        LakeWrites.done(
            "DROP SCHEMA",
            execution.changes().dropSchema(drop.schema(), drop.ifExists(), drop.cascade()),
            LakeWrites.missing("schema", drop.schema().name()));
  }

  static StatementHandler dropTables(Statement.DropTables drop) {
    return execution -> {
      List<TableName> dropped = execution.changes().dropTables(drop.tables(), drop.ifExists());
      List<String> notices =
          drop.tables().stream()
              .filter(table -> !dropped.contains(table))
              .map(table -> LakeWrites.missing("table", table.name()))
              .toList();
      return new Outcome.Done("DROP TABLE", OptionalLong.empty(), notices);
    };
  }
}
