package io.lakegate.lake.scan;

import com.github.benmanes.caffeine.cache.Interner;
import io.lakegate.lake.catalog.ParquetFooter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A Parquet file's schema. The files of a table mostly agree, and then share one instance. */
public final class ParquetColumns {
  private static final Interner<ParquetColumns> SHARED = Interner.newWeakInterner();

  /** DuckDB's own columns, which a file's column of the same name would hide. */
  private static final Set<String> VIRTUAL =
      Set.of("", "file_index", "file_row_number", "filename");

  private final List<ParquetField> fields;
  private final Map<Integer, ParquetField> byId = new HashMap<>();
  private final boolean distinctNames;
  private final boolean numbered;
  private final int hash;

  private ParquetColumns(List<ParquetField> fields) {
    this.fields = fields;
    this.hash = fields.hashCode();
    Set<String> names = new HashSet<>(VIRTUAL);
    for (ParquetField field : fields) {
      names.add(field.name().toLowerCase(Locale.ROOT));
      if (field.id() != null) {
        byId.put(field.id(), field);
      }
    }
    this.numbered =
        byId.size() == fields.size() && fields.stream().allMatch(ParquetField::isNumbered);
    this.distinctNames = names.size() == VIRTUAL.size() + fields.size();
  }

  static ParquetColumns of(List<SchemaElement> schema) {
    return SHARED.intern(new ParquetColumns(ParquetField.columns(schema)));
  }

  static ParquetColumns read(Path file) {
    try {
      return of(ParquetFooter.readSchema(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The top-level columns, in the file's order. */
  public List<ParquetField> fields() {
    return fields;
  }

  /** The top-level column with the field id. */
  public @Nullable ParquetField field(int id) {
    return byId.get(id);
  }

  /** Whether a field at any depth has the id. */
  public boolean contains(int id) {
    return byId.containsKey(id) || fields.stream().anyMatch(field -> field.contains(id));
  }

  /** Whether any top-level column has a field id. */
  public boolean hasIds() {
    return !byId.isEmpty();
  }

  /** Whether every field, at any depth, has an id. */
  public boolean isNumbered() {
    return numbered;
  }

  /** False if DuckDB, which ignores case, could confuse the names of the top-level columns. */
  public boolean hasDistinctNames() {
    return distinctNames;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return this == other || (other instanceof ParquetColumns that && fields.equals(that.fields));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
