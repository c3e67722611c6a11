package io.lakegate.lake.duckdb;

import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.jspecify.annotations.Nullable;

/**
 * What is needed of a table to read its files.
 *
 * @param schema the columns as they are to be read
 * @param mappingJson gives field ids to the columns of imported files
 */
record ReadSource(FileIO io, Schema schema, @Nullable String mappingJson) {
  static ReadSource of(FileIO io, Schema schema, Map<String, String> properties) {
    return new ReadSource(io, schema, properties.get(TableProperties.DEFAULT_NAME_MAPPING));
  }

  ReadSource with(Schema other) {
    return new ReadSource(io, other, mappingJson);
  }

  @Nullable NameMapping mapping() {
    return mappingJson == null ? null : NameMappingParser.fromJson(mappingJson);
  }
}
