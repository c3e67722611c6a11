package io.lakegate.server.pipeline;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.WriteTarget;
import io.lakegate.sql.Statement;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/** Runs the statements that change the lake, and tells the session of each change. */
final class LakeWrites {
  private final Lakehouse lakehouse;
  private final Client client;

  LakeWrites(Lakehouse lakehouse, Client client) {
    this.lakehouse = lakehouse;
    this.client = client;
  }

  /** Runs a statement that has no rows to compute. */
  Outcome.Done define(Statement statement) {
    if (statement instanceof Statement.CreateSchema create) {
      boolean created = change(() -> lakehouse.createSchema(create.schema(), create.ifNotExists()));
      return done("CREATE SCHEMA", created, exists("schema", create.schema().name()));
    }
    if (statement instanceof Statement.DropSchema drop) {
      boolean dropped =
          change(() -> lakehouse.dropSchema(drop.schema(), drop.ifExists(), drop.cascade()));
      return done("DROP SCHEMA", dropped, missing("schema", drop.schema().name()));
    }
    if (statement instanceof Statement.CreateTable create) {
      boolean created = change(() -> lakehouse.createTable(create.table(), create.ifNotExists()));
      return done("CREATE TABLE", created, exists("relation", create.table().name().name()));
    }
    if (statement instanceof Statement.Skip skip) {
      return done(skip.command(), false, skip.notice());
    }
    return dropTables((Statement.DropTables) statement);
  }

  /**
   * Runs {@code INSERT} or {@code CREATE TABLE AS}.
   *
   * @param engine stores the statement's rows in a target, and counts them
   */
  Outcome.Done store(Statement statement, LakeView lake, ToLongFunction<WriteTarget> engine) {
    if (statement instanceof Statement.Insert insert) {

      long rows = commit(() -> engine.applyAsLong(lake.appendTo(insert.table())), n -> n > 0);
      return new Outcome.Done("INSERT", OptionalLong.of(rows), List.of());
    }
    Statement.CreateTable create = (Statement.CreateTable) statement;
    try {
      long rows = commit(() -> engine.applyAsLong(lakehouse.newTable(create.table())), n -> true);
      return new Outcome.Done("SELECT", OptionalLong.of(rows), List.of());
    } catch (GatewayException e) {
      if (!create.ifNotExists() || e.code() != ErrorCode.DUPLICATE_TABLE) {
        throw e;
      }
      return done("CREATE TABLE AS", false, exists("relation", create.table().name().name()));
    }
  }

  /** Runs a statement that an engine commits itself, and that gives a count of rows. */
  Outcome.Done modify(Statement.Modify statement, Supplier<Long> engine) {
    boolean counts = List.of("UPDATE", "DELETE", "MERGE").contains(statement.command());
    long rows = commit(engine, changed -> changed > 0 || !counts);
    return new Outcome.Done(
        statement.command(), counts ? OptionalLong.of(rows) : OptionalLong.empty(), List.of());
  }

  private Outcome.Done dropTables(Statement.DropTables drop) {
    List<TableName> dropped =
        commit(() -> lakehouse.dropTables(drop.tables(), drop.ifExists()), all -> !all.isEmpty());
    List<String> notices =
        drop.tables().stream()
            .filter(table -> !dropped.contains(table))
            .map(table -> missing("table", table.name()))
            .toList();
    return new Outcome.Done("DROP TABLE", OptionalLong.empty(), notices);
  }

  private boolean change(Supplier<Boolean> action) {
    return commit(action, changed -> changed);
  }

  private <T> T commit(Supplier<T> action, Predicate<T> changedTheLake) {
    try {
      T result = action.get();
      if (changedTheLake.test(result)) {
        client.wrote();
      }
      return result;
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.COMMIT_STATE_UNKNOWN) {
        client.wrote();
      }
      throw e;
    }
  }

  private static Outcome.Done done(String command, boolean acted, String otherwise) {
    return new Outcome.Done(command, OptionalLong.empty(), acted ? List.of() : List.of(otherwise));
  }

  private static String exists(String kind, String name) {
    return kind + " \"" + name + "\" already exists, skipping";
  }

  private static String missing(String kind, String name) {
    return kind + " \"" + name + "\" does not exist, skipping";
  }
}
