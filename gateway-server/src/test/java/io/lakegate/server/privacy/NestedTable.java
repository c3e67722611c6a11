package io.lakegate.server.privacy;

import static io.lakegate.api.type.DataType.INTEGER;
import static io.lakegate.api.type.DataType.TEXT;

import io.lakegate.api.table.TableColumn;
import io.lakegate.api.table.TableDefinition;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableSchema;
import io.lakegate.api.type.Column;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.Lakehouse;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.types.Type;

/** The table {@code visits}, of structs, lists and maps, written by Iceberg's own code. */
final class NestedTable {
  private NestedTable() {}

  /** Does nothing the second time. */
  static void create(GuardedGateway lake) throws IOException {
    DataType contact =
        DataType.struct(
            List.of(new Column("ssn", TEXT), new Column("kind", TEXT), new Column("phone", TEXT)));
    DataType home = DataType.struct(List.of(new Column("city", TEXT), new Column("zip", INTEGER)));
    TableSchema columns =
        new TableSchema(
            List.of(
                new TableColumn(1, "id", INTEGER, false),
                new TableColumn(2, "contacts", DataType.array(contact), false),
                new TableColumn(3, "home", home, false),
                new TableColumn(4, "labels", DataType.map(TEXT, TEXT), false),
                new TableColumn(5, "scores", DataType.map(TEXT, INTEGER), false)));
    TableName name = new TableName("lake", "public", "visits");
    Lakehouse lakehouse = lake.gateway().gateway().lakehouse();
    if (lakehouse.load(name).isPresent()) {
      return;
    }
    lakehouse.createTable(new TableDefinition(name, columns, List.of(), Map.of()), false);

    Table table = lake.table("visits");
    DataWriter<Record> writer =
        new GenericFileWriterFactory.Builder(table)
            .build()
            .newDataWriter(
                EncryptedFiles.plainAsEncryptedOutput(
                    table
                        .io()
                        .newOutputFile(table.locationProvider().newDataLocation("a.parquet"))),
                table.spec(),
                null);
    Type row = table.schema().asStruct();
    Type element = table.schema().findType("contacts.element");
    try (writer) {
      writer.write(
          record(
              row,
              1,
              Arrays.asList(
                  record(element, "078-05-1120", "work", "555-0142"),
                  record(element, null, "short", "0142"),
                  null),
              record(table.schema().findType("home"), "Oslo", 150),
              Map.of("nick", "Ali"),
              Map.of("alice", 7)));
      writer.write(record(row, 2, null, null, null, null));
    }
    table.newAppend().appendFile(writer.toDataFile()).commit();
  }

  private static Record record(Type struct, Object... values) {
    Record record = GenericRecord.create(struct.asStructType());
    for (int i = 0; i < values.length; i++) {
      record.set(i, values[i]);
    }
    return record;
  }
}
