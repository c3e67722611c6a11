package io.lakegate.wire.flight;

import io.lakegate.api.result.ArrowTypes;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.api.type.NumericForm;
import io.lakegate.api.type.TypeKind;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.flight.sql.FlightSqlColumnMetadata;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;

/** The Arrow schemas that clients are told. They follow from SQL types alone, not from engines. */
final class ArrowSchemas {
  private ArrowSchemas() {}

  static Schema ofResult(List<Column> columns) {
    return new Schema(columns.stream().map(each -> field(each, true, describe(each))).toList());
  }

  static Field field(Column column, boolean nullable, FlightSqlColumnMetadata.Builder metadata) {
    Field plain = plain(column);
    return new Field(
        column.name(),
        new FieldType(nullable, plain.getType(), null, metadata.build().getMetadataMap()),
        plain.getChildren());
  }

  static FlightSqlColumnMetadata.Builder describe(Column column) {
    DataType type = column.type();
    FlightSqlColumnMetadata.Builder metadata =
        new FlightSqlColumnMetadata.Builder()
            .typeName(type.fields().isEmpty() ? type.kind().sqlName() : type.toString());
    if (type.is(TypeKind.NUMERIC) && type.form() != NumericForm.FLOATING) {
      metadata.precision(type.precision()).scale(type.scale());
    } else if ((type.is(TypeKind.VARCHAR) || type.is(TypeKind.CHAR)) && type.precision() > 0) {
      metadata.precision(type.precision());
    }
    return metadata;
  }

  static Schema ofParameters(List<DataType> types) {
    return new Schema(
        IntStream.range(0, types.size())
            .mapToObj(i -> parameter(new Column("$" + (i + 1), types.get(i))))
            .toList());
  }

  /**
   * The JDBC driver writes a time as milliseconds whatever the unit, and a long into a smaller
   * integer by dropping its high bits. Other clients send the types that they have.
   */
  private static Field parameter(Column column) {
    ArrowType type =
        switch (column.type().kind()) {
          case SMALLINT, INTEGER -> new ArrowType.Int(64, true);
          case TIME -> new ArrowType.Time(TimeUnit.MILLISECOND, 32);
          case TIMESTAMP -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, null);
          case TIMESTAMPTZ -> new ArrowType.Timestamp(TimeUnit.MILLISECOND, "UTC");
          case INTERVAL -> ArrowType.Utf8.INSTANCE;
          default -> null;
        };
    return type == null ? plain(column) : Field.nullable(column.name(), type);
  }

  private static Field plain(Column column) {
    return ArrowTypes.schema(List.of(column)).getFields().get(0);
  }
}
