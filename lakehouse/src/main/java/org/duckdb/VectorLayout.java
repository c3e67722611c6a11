package org.duckdb;

import static org.duckdb.DuckDBBindings.duckdb_decimal_internal_type;
import static org.duckdb.DuckDBBindings.duckdb_destroy_logical_type;
import static org.duckdb.DuckDBBindings.duckdb_get_type_id;
import static org.duckdb.DuckDBBindings.duckdb_list_vector_get_child;
import static org.duckdb.DuckDBBindings.duckdb_list_vector_get_size;
import static org.duckdb.DuckDBBindings.duckdb_list_vector_reserve;
import static org.duckdb.DuckDBBindings.duckdb_list_vector_set_size;
import static org.duckdb.DuckDBBindings.duckdb_struct_type_child_count;
import static org.duckdb.DuckDBBindings.duckdb_struct_vector_get_child;
import static org.duckdb.DuckDBBindings.duckdb_vector_ensure_validity_writable;
import static org.duckdb.DuckDBBindings.duckdb_vector_get_column_type;
import static org.duckdb.DuckDBBindings.duckdb_vector_get_data;
import static org.duckdb.DuckDBBindings.duckdb_vector_get_validity;

import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.duckdb.DuckDBBindings.CAPIType;

/**
 * How the vectors of one type lie in memory.
 *
 * @param width the bytes of a row; 0 for a struct
 * @param children a struct's fields, or the one vector of all the elements of lists or maps
 */
record VectorLayout(int width, List<VectorLayout> children) {
  /** A list's row is its offset and its length, and a long string's is its length and address. */
  private static final int ENTRY_BYTES = 16;

  /** The C API's id of a type that the driver has no name for. */
  private static final int TIMESTAMPTZ_NS = 42;

  static VectorLayout of(ByteBuffer vector) throws SQLException {
    ByteBuffer type = duckdb_vector_get_column_type(vector);
    try {
      int id = duckdb_get_type_id(type);
      if (id == TIMESTAMPTZ_NS) {
        return new VectorLayout(Long.BYTES, List.of());
      }
      CAPIType kind = CAPIType.capiTypeFromTypeId(id);
      return switch (kind) {
        case DUCKDB_TYPE_DECIMAL ->
            primitive(CAPIType.capiTypeFromTypeId(duckdb_decimal_internal_type(type)));
        case DUCKDB_TYPE_LIST, DUCKDB_TYPE_MAP ->
            new VectorLayout(ENTRY_BYTES, List.of(of(duckdb_list_vector_get_child(vector))));
        case DUCKDB_TYPE_STRUCT -> {
          List<VectorLayout> fields = new ArrayList<>();
          for (long i = 0; i < duckdb_struct_type_child_count(type); i++) {
            fields.add(of(duckdb_struct_vector_get_child(vector, i)));
          }
          yield new VectorLayout(0, fields);
        }
        default -> primitive(kind);
      };
    } finally {
      duckdb_destroy_logical_type(type);
    }
  }

  private static VectorLayout primitive(CAPIType kind) throws SQLException {
    if (kind.widthBytes <= 0) {
      throw new SQLException("Rows of the type " + kind + " cannot be relayed");
    }
    return new VectorLayout((int) kind.widthBytes, List.of());
  }

  /** Copies a flat vector into a fresh one. The text of long strings stays where it is. */
  void copy(ByteBuffer from, ByteBuffer to, long rows) throws SQLException {
    if (rows == 0) {
      return;
    }
    // A mask is made of whole words.
    long bits = (rows + Long.SIZE - 1) / Long.SIZE * Long.SIZE;
    ByteBuffer validity = duckdb_vector_get_validity(from, bits);
    if (validity != null) {
      duckdb_vector_ensure_validity_writable(to);
      duckdb_vector_get_validity(to, bits).put(validity);
    }
    if (width == 0) {
      for (int i = 0; i < children.size(); i++) {
        children
            .get(i)
            .copy(
                duckdb_struct_vector_get_child(from, i),
                duckdb_struct_vector_get_child(to, i),
                rows);
      }
      return;
    }
    duckdb_vector_get_data(to, rows * width).put(duckdb_vector_get_data(from, rows * width));
    if (!children.isEmpty()) {
      long elements = duckdb_list_vector_get_size(from);
      if (duckdb_list_vector_reserve(to, elements) != 0
          || duckdb_list_vector_set_size(to, elements) != 0) {
        throw new SQLException("Out of Memory Error: no room for " + elements + " list elements");
      }
      children
          .get(0)
          .copy(duckdb_list_vector_get_child(from), duckdb_list_vector_get_child(to), elements);
    }
  }
}
