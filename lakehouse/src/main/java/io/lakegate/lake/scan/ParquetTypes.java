package io.lakegate.lake.scan;

import io.lakegate.api.type.DataType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** The SQL types of Parquet's primitive columns, where the file leaves a reader no choice. */
final class ParquetTypes {
  private ParquetTypes() {}

  /** Null for all but the usual ways to store the usual types. */
  static @Nullable DataType evident(SchemaElement column) {
    LogicalType logical = column.getLogicalType();
    ConvertedType converted = column.getConverted_type();
    if (logical != null && logical.isSetTIMESTAMP()) {
      if (column.getType() != Type.INT64 || !logical.getTIMESTAMP().getUnit().isSetMICROS()) {
        return null;
      }
      return logical.getTIMESTAMP().isAdjustedToUTC ? DataType.TIMESTAMPTZ : DataType.TIMESTAMP;
    }
    if (converted == null) {
      return logical == null ? unannotated(column.getType()) : null;
    }
    return switch (converted) {
      case INT_32 -> DataType.INTEGER;
      case INT_64 -> DataType.BIGINT;
      case UTF8 -> DataType.TEXT;
      case DATE -> DataType.DATE;
      case DECIMAL -> decimal(column.getPrecision(), column.getScale());
      default -> null;
    };
  }

  private static @Nullable DataType unannotated(Type type) {
    return switch (type) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INT32 -> DataType.INTEGER;
      case INT64 -> DataType.BIGINT;
      case FLOAT -> DataType.REAL;
      case DOUBLE -> DataType.DOUBLE;
      case INT96, BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> null;
    };
  }

  private static @Nullable DataType decimal(int precision, int scale) {
    return precision >= 1 && precision <= DataType.MAX_PRECISION && scale >= 0 && scale <= precision
        ? DataType.numeric(precision, scale)
        : null;
  }
}
