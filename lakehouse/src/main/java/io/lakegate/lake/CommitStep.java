package io.lakegate.lake;

import io.lakegate.api.table.SchemaName;
import io.lakegate.api.table.TableName;
import java.util.Locale;

/**
 * One call to a catalog, with all that another process needs to see whether it was made, to make it
 * and to undo it.
 *
 * @param name for a schema, has an empty last part
 * @param other the new name, or the name by which users knew what is dropped
 * @param id tells the table or view from another of its name; for an update, also its version
 * @param redo Iceberg's JSON: of a view's metadata, or of a table's updates, one on each line
 * @param undo in the same form
 */
public record CommitStep(
    Action action, TableName name, TableName other, String id, String redo, String undo) {

  /** In the order in which a commit takes them: what cannot be undone comes last. */
  public enum Action {
    CREATE_SCHEMA,
    CREATE_TABLE,
    UPDATE_TABLE,
    RENAME_TABLE,
    RENAME_VIEW,
    PUT_VIEW,
    DROP_VIEW,
    DROP_TABLE,
    DROP_SCHEMA
  }

  static CommitStep of(Action action, TableName name, TableName other, String id) {
    return new CommitStep(action, name, other, id, "", "");
  }

  static CommitStep of(Action action, SchemaName schema) {
    TableName name = new TableName(schema.catalog(), schema.name(), "");
    return of(action, name, name, "");
  }

  @Override
  public String toString() {
    return action.name().toLowerCase(Locale.ROOT).replace('_', ' ')
        + " "
        + (name.name().isEmpty() ? name.schemaName() : other);
  }
}
