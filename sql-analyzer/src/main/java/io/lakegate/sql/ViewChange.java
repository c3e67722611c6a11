package io.lakegate.sql;

import io.lakegate.api.table.TableName;
import io.lakegate.api.table.ViewDefinition;
import org.jspecify.annotations.Nullable;

/** What a statement does to one view. */
public sealed interface ViewChange {
  TableName view();

  record Put(TableName view, ViewDefinition definition, boolean replace) implements ViewChange {}

  record Drop(TableName view) implements ViewChange {}

  record Rename(TableName view, TableName to) implements ViewChange {}

  record RenameColumn(TableName view, String column, String to) implements ViewChange {}

  /** With a null column, the comment is the view's own. A null text removes it. */
  record Comment(TableName view, @Nullable String column, @Nullable String text)
      implements ViewChange {}
}
