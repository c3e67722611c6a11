package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Interner;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.catalog.ParquetFooter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What decides how a Parquet file's columns can be found.
 *
 * @param ids the field ids at every depth
 * @param rawBinaries the ids of byte arrays that are not marked as text
 * @param partlyNumbered the top-level ids of columns in which some field has no id
 * @param unnumbered the top-level columns that have no id
 * @param flat by id, the top-level primitive columns; none if DuckDB could confuse the file's names
 */
public record ParquetColumns(
    Set<Integer> ids,
    Set<Integer> rawBinaries,
    Set<Integer> partlyNumbered,
    List<Named> unnumbered,
    Map<Integer, Flat> flat) {
  /** The files of a table mostly agree, and each keeps its answer. */
  private static final Interner<ParquetColumns> SHARED = Interner.newWeakInterner();

  /** A top-level column that is known only by name. */
  public record Named(String name, boolean nested, boolean rawBinary) {}

  /**
   * A column's name and its type in the file. Files that agree on both can be read as one.
   *
   * @param readAs the type that it has without a cast, if that is certain
   */
  public record Flat(String name, String type, @Nullable DataType readAs) {}

  /** DuckDB's own columns, which a file's column of the same name would hide. */
  private static final Set<String> VIRTUAL =
      Set.of("", "file_index", "file_row_number", "filename");

  static ParquetColumns read(Path file) {
    ParquetColumns columns =
        new ParquetColumns(
            new HashSet<>(), new HashSet<>(), new HashSet<>(), new ArrayList<>(), new HashMap<>());
    Set<String> names = new HashSet<>(VIRTUAL);
    boolean distinctNames = true;
    Iterator<SchemaElement> elements;
    try {
      elements = ParquetFooter.readSchema(file).iterator();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    for (int left = elements.next().getNum_children(); left > 0; left--) {
      SchemaElement column = elements.next();
      boolean numbered = columns.add(column, elements);
      distinctNames &= names.add(column.getName().toLowerCase(Locale.ROOT));
      if (column.isSetField_id() && column.getNum_children() == 0 && !isRepeated(column)) {
        columns.flat.put(
            column.getField_id(),
            new Flat(column.getName(), typeOf(column), ParquetTypes.evident(column)));
      }
      if (!column.isSetField_id()) {
        columns.unnumbered.add(
            new Named(
                column.getName(),
                column.getNum_children() > 0 || isRepeated(column),
                isRawBinary(column)));
      } else if (!numbered) {
        columns.partlyNumbered.add(column.getField_id());
      }
    }
    if (!distinctNames) {
      columns.flat.clear();
    }
    return SHARED.intern(columns);
  }

  private static String typeOf(SchemaElement column) {
    return Arrays.asList(
            column.getType(),
            column.getConverted_type(),
            column.getLogicalType(),
            column.getPrecision(),
            column.getScale())
        .toString();
  }

  /** Takes in an element and those below it. True if every field among them has an id. */
  private boolean add(SchemaElement element, Iterator<SchemaElement> rest) {
    // The inner groups of lists and maps are not fields.
    boolean numbered =
        element.isSetField_id() || (isRepeated(element) && element.getNum_children() > 0);
    if (element.isSetField_id()) {
      ids.add(element.getField_id());
      if (isRawBinary(element)) {
        rawBinaries.add(element.getField_id());
      }
    }
    for (int i = 0; i < element.getNum_children(); i++) {
      numbered &= add(rest.next(), rest);
    }
    return numbered;
  }

  private static boolean isRepeated(SchemaElement element) {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }

  private static boolean isRawBinary(SchemaElement element) {
    return element.getType() == Type.BYTE_ARRAY
        && !element.isSetConverted_type()
        && !element.isSetLogicalType();
  }
}
