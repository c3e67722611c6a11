package io.lakegate.api.result;

import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import java.util.List;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow type in which every engine delivers each {@link DataType}. */
public final class ArrowTypes {
  private ArrowTypes() {}

  public static Schema schema(List<Column> columns) {
    return new Schema(fields(columns));
  }

  private static List<Field> fields(List<Column> columns) {
    return columns.stream().map(ArrowTypes::field).toList();
  }

  private static Field field(Column column) {
    DataType type = column.type();
    List<Field> children = type.is(TypeKind.MAP) ? List.of(entries(type)) : fields(type.fields());
    return new Field(column.name(), FieldType.nullable(arrowType(type)), children);
  }

  private static Field entries(DataType map) {
    Field key = field(map.fields().get(0));
    Field requiredKey = new Field("key", FieldType.notNullable(key.getType()), key.getChildren());
    return new Field(
        "entries",
        FieldType.notNullable(ArrowType.Struct.INSTANCE),
        List.of(requiredKey, field(map.fields().get(1))));
  }

  private static ArrowType arrowType(DataType type) {
    return switch (type.kind()) {
      case BOOLEAN -> ArrowType.Bool.INSTANCE;
      case SMALLINT -> new ArrowType.Int(16, true);
      case INTEGER -> new ArrowType.Int(32, true);
      case BIGINT -> new ArrowType.Int(64, true);
      case NUMERIC ->
          type.form() == NumericForm.FLOATING
              ? arrowType(DataType.DOUBLE)
              : new ArrowType.Decimal(type.precision(), type.scale(), 128);
      case REAL -> new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE);
      case DOUBLE -> new ArrowType.FloatingPoint(FloatingPointPrecision.DOUBLE);
      case CHAR, VARCHAR, TEXT, UUID, JSON, JSONB, UNKNOWN -> ArrowType.Utf8.INSTANCE;
      case BYTEA -> ArrowType.Binary.INSTANCE;
      case DATE -> new ArrowType.Date(DateUnit.DAY);
      case TIME -> new ArrowType.Time(TimeUnit.MICROSECOND, 64);
      case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, null);
      case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MICROSECOND, "UTC");
      case INTERVAL -> new ArrowType.Interval(IntervalUnit.MONTH_DAY_NANO);
      case ARRAY -> ArrowType.List.INSTANCE;
      case STRUCT -> ArrowType.Struct.INSTANCE;
      case MAP -> new ArrowType.Map(false);
    };
  }
}
