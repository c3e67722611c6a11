package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.LakeChanges;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.StoredView;
import io.lakegate.lake.ViewDefinitions;
import io.lakegate.sql.Statement;
import io.lakegate.sql.ViewChange;
import java.util.OptionalLong;

/** Creates, changes and drops views. */
record ViewHandler(Statement.ChangeViews statement) implements StatementHandler {
  @Override
  public Outcome run(Execution execution) {
    LakeView lake = execution.tables().lake();
    LakeChanges changes = lake.changes();
    for (ViewChange change : statement.changes()) {
      TableName name = change.view();
      if (change instanceof ViewChange.Put put) {
        StoredView old = put.replace() ? lake.storedView(name).orElse(null) : null;
        changes.putView(name, ViewDefinitions.stored(put.definition(), old), put.replace());
      } else if (change instanceof ViewChange.Rename rename) {
        changes.rename(name, rename.to());
      } else if (change instanceof ViewChange.RenameColumn rename) {
        changes.putView(
            name,
            ViewDefinitions.renamed(existing(lake, name), rename.column(), rename.to()),
            true);
      } else if (change instanceof ViewChange.Comment comment) {
        changes.putView(
            name,
            ViewDefinitions.commented(existing(lake, name), comment.column(), comment.text()),
            true);
      } else if (!changes.dropView(name)) {
        throw missing(name);
      }
    }
    return new Outcome.Done(statement.command(), OptionalLong.empty(), statement.notices());
  }

  private static StoredView existing(LakeView lake, TableName name) {
    return lake.storedView(name).orElseThrow(() -> missing(name));
  }

  private static GatewayException missing(TableName view) {
    return new GatewayException(
        ErrorCode.UNDEFINED_TABLE, "view \"" + view.name() + "\" does not exist");
  }
}
