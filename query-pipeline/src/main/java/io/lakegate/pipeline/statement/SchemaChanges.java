package io.lakegate.pipeline.statement;

import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;

/** The handlers of statements that only change what a catalog lists. */
record SchemaChanges(Lakehouse lakehouse) {
  StatementHandler createSchema(Statement.CreateSchema create) {
    return execution ->
        LakeWrites.done(
            "CREATE SCHEMA",
            LakeWrites.commit(
                execution, () -> lakehouse.createSchema(create.schema(), create.ifNotExists())),
            LakeWrites.exists("schema", create.schema().name()));
  }

  StatementHandler dropSchema(Statement.DropSchema drop) {
    return execution ->
        LakeWrites.done(
            "DROP SCHEMA",
            LakeWrites.commit(
                execution,
                () -> lakehouse.dropSchema(drop.schema(), drop.ifExists(), drop.cascade())),
            LakeWrites.missing("schema", drop.schema().name()));
  }

  StatementHandler dropTables(Statement.DropTables drop) {
    return execution -> {
      List<TableName> dropped =
          LakeWrites.commit(
              execution,
              () -> lakehouse.dropTables(drop.tables(), drop.ifExists()),
              all -> !all.isEmpty());
      List<String> notices =
          drop.tables().stream()
              .filter(table -> !dropped.contains(table))
              .map(table -> LakeWrites.missing("table", table.name()))
              .toList();
      return new Outcome.Done("DROP TABLE", OptionalLong.empty(), notices);
    };
  }
}
