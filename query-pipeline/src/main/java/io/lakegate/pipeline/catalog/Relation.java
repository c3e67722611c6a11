package io.lakegate.pipeline.catalog;

import io.lakegate.api.table.ColumnDeclaration;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.TableColumn;
import io.lakegate.api.type.WireType;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A table or a view of the lake, or a system catalog. Its details cost a read of its metadata. */
record Relation(
    long oid, Inventory.Schema schema, String name, boolean view, Supplier<Details> details) {

  /** The figures are -1 where they are unknown. */
  record Details(
      List<Attribute> attributes,
      @Nullable String comment,
      long rows,
      long bytes,
      Declarations declared) {
    static final Details UNREADABLE = new Details(List.of(), null, -1, -1);

    Details(List<Attribute> attributes, @Nullable String comment, long rows, long bytes) {
      this(attributes, comment, rows, bytes, Declarations.NONE);
    }
  }

  /** Numbers count from 1. */
  record Attribute(int number, TableColumn column, ColumnDeclaration declaration) {
    @Nullable String comment() {
      return declaration.comment();
    }

    PgType type() {
      return PgType.of(column.type());
    }

    int modifier() {
      return Objects.requireNonNullElse(
          declaration.timePrecision(), WireType.of(column.type()).modifier());
    }
  }

  List<Attribute> attributes() {
    return details.get().attributes();
  }

  /** Whether it is one of the lake's tables. */
  boolean isTable() {
    return !view && !isBuiltIn();
  }

  boolean isBuiltIn() {
    return Oids.isBuiltIn(oid);
  }
}
