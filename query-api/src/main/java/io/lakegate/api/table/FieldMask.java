package io.lakegate.api.table;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The masks of one column, or of one field inside it. */
public sealed interface FieldMask {
  FieldMask NULL = new Whole(Mask.NULL);
  FieldMask EXCLUDE = new Whole(Mask.EXCLUDE);

  /** The type that the user sees. */
  DataType type(DataType stored);

  /** Replaces the value. Unless the mask is constant, the value is a scalar. */
  record Whole(Mask mask) implements FieldMask {
    @Override
    public DataType type(DataType stored) {
      return mask == Mask.NULL ? stored : DataType.TEXT;
    }
  }

  /**
   * Masks parts of a nested value, and keeps the rest.
   *
   * @param fields by their names in {@link DataType#fields}. Only a struct's may be excluded, and
   *     not all of them; a map's keys are never among them.
   */
  record Parts(Map<String, FieldMask> fields) implements FieldMask {
    public Parts {
      fields = Map.copyOf(fields);
    }

    @Override
    public DataType type(DataType stored) {
      List<Column> shown = new ArrayList<>();
      for (Column field : stored.fields()) {
        FieldMask mask = fields.get(field.name());
        if (mask == null) {
          shown.add(field);
        } else if (!mask.equals(EXCLUDE)) {
          shown.add(new Column(field.name(), mask.type(field.type())));
        }
      }
      return new DataType(stored.kind(), stored.precision(), stored.scale(), stored.form(), shown);
    }
  }
}
