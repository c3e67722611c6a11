package io.lakegate.lake.scan;

import io.lakegate.lake.catalog.ParquetSchemas;
import java.util.ArrayList;
import java.util.List;
import java.util.ListIterator;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/**
 * A column of a Parquet file, or a part of one, without the groups that only spell a list or a map.
 *
 * @param children a struct's fields, a list's element, or a map's key and value
 * @param type null unless the field is primitive
 */
public record ParquetField(
    String name,
    @Nullable Integer id,
    Shape shape,
    List<ParquetField> children,
    @Nullable ParquetType type) {

  /** What a field holds. */
  public enum Shape {
    PRIMITIVE,
    STRUCT,
    /** A repeated struct of one field, as old writers made them. DuckDB gives the field alone. */
    BARE_STRUCT,
    LIST,
    MAP,
    VARIANT,
    OTHER
  }

  private record Node(SchemaElement element, boolean isVariant, List<Node> children) {
    static Node next(List<SchemaElement> schema, ListIterator<SchemaElement> elements) {
      boolean isVariant = ParquetSchemas.isVariant(schema, elements.nextIndex());
      Node node = new Node(elements.next(), isVariant, new ArrayList<>());
      while (node.children.size() < node.element.getNum_children()) {
        node.children.add(next(schema, elements));
      }
      return node;
    }

    boolean isRepeated() {
      return element.getRepetition_type() == FieldRepetitionType.REPEATED;
    }

    boolean hasOneRepeatedChild() {
      return children.size() == 1 && children.get(0).isRepeated();
    }

    @Nullable Integer id() {
      return element.isSetField_id() ? element.getField_id() : null;
    }

    ParquetField as(@Nullable Integer id, Shape shape, List<ParquetField> parts) {
      return new ParquetField(
          element.getName(),
          id,
          shape,
          parts,
          shape == Shape.PRIMITIVE ? ParquetType.of(element) : null);
    }
  }

  /** The top-level columns of a footer's schema. */
  public static List<ParquetField> columns(List<SchemaElement> schema) {
    return fields(Node.next(schema, schema.listIterator()));
  }

  /** A field that is repeated outside any list or map is itself a list. */
  private static List<ParquetField> fields(Node group) {
    return group.children().stream()
        .map(
            node ->
                node.isRepeated()
                    ? node.as(node.id(), Shape.LIST, List.of(value(node, null)))
                    : value(node, node.id()))
        .toList();
  }

  private static ParquetField value(Node node, @Nullable Integer id) {
    ConvertedType annotation = node.element().getConverted_type();
    if (node.children().isEmpty()) {
      return node.as(id, node.element().isSetType() ? Shape.PRIMITIVE : Shape.OTHER, List.of());
    } else if (node.isVariant()) {
      return node.as(id, Shape.VARIANT, fields(node));
    } else if (annotation == null && !node.element().isSetLogicalType()) {
      boolean bare = node.isRepeated() && node.children().size() == 1;
      return node.as(id, bare ? Shape.BARE_STRUCT : Shape.STRUCT, fields(node));
    } else if (annotation == ConvertedType.LIST && node.hasOneRepeatedChild()) {
      return node.as(id, Shape.LIST, List.of(element(node)));
    }
    boolean map =
        annotation == ConvertedType.MAP
            && node.hasOneRepeatedChild()
            && node.children().get(0).children().size() == 2;
    return map
        ? node.as(id, Shape.MAP, fields(node.children().get(0)))
        : node.as(id, Shape.OTHER, List.of());
  }

  /** Follows the rules of Parquet's specification for lists of two levels. */
  private static ParquetField element(Node list) {
    Node repeated = list.children().get(0);
    String name = repeated.element().getName();
    boolean isElement =
        repeated.children().size() != 1
            || repeated.hasOneRepeatedChild()
            || name.equals("array")
            || name.equals(list.element().getName() + "_tuple");
    return isElement ? value(repeated, null) : fields(repeated).get(0);
  }

  /** Whether this field, or one below it, has the id. */
  public boolean contains(int fieldId) {
    return (id != null && id == fieldId)
        || children.stream().anyMatch(child -> child.contains(fieldId));
  }

  /** Whether this field and all below it have ids. */
  boolean isNumbered() {
    return id != null && children.stream().allMatch(ParquetField::isNumbered);
  }

  /** For error messages. */
  public String describe() {
    return type != null
        ? type.description()
        : switch (shape) {
          case STRUCT, BARE_STRUCT -> "a struct";
          case LIST -> "a list";
          case MAP -> "a map";
          case VARIANT -> "a variant";
          case PRIMITIVE, OTHER -> "a group of another kind";
        };
  }
}
