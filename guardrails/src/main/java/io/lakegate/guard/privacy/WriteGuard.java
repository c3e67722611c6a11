package io.lakegate.guard.privacy;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.table.Mask;
import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.guard.Verdict;
import io.lakegate.sql.Analysis;
import io.lakegate.sql.Statement;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * Keeps a user from changing what they cannot fully see. A write would tell them about it: by the
 * rows that it counts, by the order that it leaves, or by the hash of a value that they chose.
 */
public final class WriteGuard {
  /** These take a path, which no guard on names can judge. */
  private static final Set<String> PATH_PROCEDURES =
      Set.of("add_files", "register_table", "remove_orphan_files");

  private final GuardedLake lake;

  public WriteGuard(GuardedLake lake) {
    this.lake = lake;
  }

  public Verdict judge(Analysis analysis) {
    if (!lake.hidesAnything() || !analysis.facts().kind().writes()) {
      return Verdict.ALLOW;
    }
    for (TableName table : analysis.facts().written()) {
      if (!mayChange(table)) {
        return closed(table);
      }
    }
    return judge(analysis.statement());
  }

  /** Whether the name is free for the user, or is that of a table which they see in full. */
  public boolean mayChange(TableName table) {
    return !lake.hidesAnything()
        || (lake.policy().admits(table)
            && (lake.unguarded().definition(table).isEmpty()
                || lake.exposure(table) == Exposure.OPEN));
  }

  private Verdict judge(Statement statement) {
    if (statement instanceof Statement.ExplainRoute explain) {
      return judge(explain.explained());
    } else if (statement instanceof Statement.CreateTable create) {
      return create(create.table());
    } else if (statement instanceof Statement.CreateSchema create) {
      return lake.policy().admits(create.schema()) ? Verdict.ALLOW : closed(create.schema());
    } else if (statement instanceof Statement.DropSchema drop) {
      return mayDrop(drop.schema()) ? Verdict.ALLOW : closed(drop.schema());
    } else if (statement instanceof Statement.Call call) {
      return call(call);
    } else if (statement instanceof Statement.AlterTables alter
        && alter.command().equals("ALTER TABLE")
        && lake.policy().hashes()) {
      return deny(
          "ALTER TABLE could bring values of your choice under a hash mask",
          "Make a new table with CREATE TABLE AS.");
    }
    return Verdict.ALLOW;
  }

  private Verdict create(TableDefinition table) {
    TableIdentity identity = TableIdentity.of(table);
    Schema schema = identity.schemas().get(0);
    for (int id : schema.idToName().keySet()) {
      if (lake.policy().mask(identity.field(id)).orElse(null) == Mask.HASH) {
        return deny(
            "column \"%s\" would come under a hash mask, and show you the hashes of values of your choice"
                .formatted(schema.findColumnName(id)),
            "Give the column or the table another name.");
      }
    }
    return Verdict.ALLOW;
  }

  private boolean mayDrop(SchemaName schema) {
    if (!lake.policy().admits(schema)) {
      return false;
    }
    return lake.unguarded().schemas(schema.catalog()).stream()
        .filter(each -> (each.name() + ".").startsWith(schema.name() + "."))
        .flatMap(
            each ->
                Stream.concat(
                    lake.unguarded().tables(each).stream(),
                    lake.unguarded().storedViews(each).stream()))
        .allMatch(this::mayChange);
  }

  private Verdict call(Statement.Call call) {
    if (PATH_PROCEDURES.contains(call.procedure().toLowerCase(Locale.ROOT))) {
      return deny(
          call.procedure() + " reaches files by their paths, which your guards cannot judge",
          "Call it as an admin without masks, row filters or limits on tables.");
    } else if (lake.guards().calls().restores(call)) {
      return new TrashGuard(lake).objection(call).map(WriteGuard::closed).orElse(Verdict.ALLOW);
    }
    return lake.called(call).stream()
        .filter(table -> !mayChange(table))
        .findFirst()
        .map(WriteGuard::closed)
        .orElse(Verdict.ALLOW);
  }

  private static Verdict closed(Object name) {
    return deny(
        "you may not change \"" + name + "\", because your guards hide some or all of it",
        "Changing it takes a user and an endpoint without masks, row filters or limits on it.");
  }

  private static Verdict deny(String reason, String remedy) {
    return new Verdict.Deny(ErrorCode.INSUFFICIENT_PRIVILEGE, reason, remedy);
  }
}
