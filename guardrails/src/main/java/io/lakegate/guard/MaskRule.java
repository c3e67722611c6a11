package io.lakegate.guard;

import io.lakegate.api.table.Mask;
import java.util.Locale;

/** A mask, and the fields that it is for. */
public sealed interface MaskRule {
  Mask with();

  boolean matches(FieldNames field);

  /** A pattern with a dot is held against full names, and any other against a field's own name. */
  record ByName(NamePattern column, Mask with) implements MaskRule {
    @Override
    public boolean matches(FieldNames field) {
      boolean full = column.text().contains(".");
      for (String path : field.paths()) {
        if (full
            ? field.tables().stream().anyMatch(table -> column.matches(table + "." + path))
            : column.matches(path.substring(path.lastIndexOf('.') + 1))) {
          return true;
        }
      }
      return false;
    }

    @Override
    public String toString() {
      return "column " + column;
    }
  }

  record ByTag(String tag, Mask with) implements MaskRule {
    @Override
    public boolean matches(FieldNames field) {
      return field.tags().contains(tag.toLowerCase(Locale.ROOT));
    }

    @Override
    public String toString() {
      return "tag " + tag;
    }
  }
}
