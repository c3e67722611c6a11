package io.lakegate.lake.catalog;

import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;

/** A footer's schema, which is a tree in depth-first order, root first. */
public final class ParquetSchemas {
  private ParquetSchemas() {}

  /** The place after an element and all that lies below it. */
  public static int end(List<SchemaElement> schema, int at) {
    int next = at;
    for (int open = 1; open > 0; next++) {
      open += schema.get(next).getNum_children() - 1;
    }
    return next;
  }

  /** Early writers gave a variant no annotation. It is then known by its parts' lack of ids. */
  public static boolean isVariant(List<SchemaElement> schema, int at) {
    SchemaElement group = schema.get(at);
    if (group.isSetLogicalType()) {
      return group.getLogicalType().isSetVARIANT();
    }
    return at > 0
        && group.isSetField_id()
        && group.getNum_children() > 1
        && schema.get(at + 1).getName().equals("metadata")
        && !schema.get(at + 1).isSetField_id();
  }

  /** The field id of each of a row group's column chunks; 0 where the file has none. */
  public static List<Integer> leafIds(List<SchemaElement> schema) {
    List<Integer> ids = new ArrayList<>();
    for (int at = 0; at < schema.size(); ) {
      int id = schema.get(at).getField_id();
      int end = isVariant(schema, at) ? end(schema, at) : at + 1;
      schema.subList(at, end).stream()
          .filter(SchemaElement::isSetType)
          .forEach(leaf -> ids.add(id));
      at = end;
    }
    return ids;
  }

  /**
   * The schema in which DuckDB leaves variants and shapes as they are stored: it has no annotation
   * on those, nor on the values inside a variant.
   */
  public static List<SchemaElement> plain(List<SchemaElement> schema) {
    List<SchemaElement> plain = new ArrayList<>();
    int variantEnd = 0;
    for (int at = 0; at < schema.size(); at++) {
      SchemaElement element = schema.get(at);
      boolean variant = at >= variantEnd && isVariant(schema, at);
      variantEnd = variant ? end(schema, at) : variantEnd;
      LogicalType type = element.getLogicalType();
      if (variant
          || (at < variantEnd && element.isSetType())
          || (type != null && (type.isSetGEOMETRY() || type.isSetGEOGRAPHY()))) {
        element = element.deepCopy();
        element.unsetLogicalType();
        element.unsetConverted_type();
      }
      plain.add(element);
    }
    return plain;
  }
}
