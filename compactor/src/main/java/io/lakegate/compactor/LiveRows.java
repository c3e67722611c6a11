package io.lakegate.compactor;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.engine.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.DeleteLoader;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Counts the rows that deletes leave, with Iceberg's own code. The count owes nothing to the reader
 * that a rewrite uses, so a delete that either of them gets wrong stops the commit.
 */
final class LiveRows {
  private final TableFiles files;
  private final Table table;
  private final DeleteCache loader;

  private LiveRows(TableFiles files) {
    this.files = files;
    this.table = files.table();
    this.loader = new DeleteCache(table.io());
  }

  static long count(TableFiles table, List<DataFile> files, Cancellation cancellation) {
    LiveRows counter = new LiveRows(table);
    long rows = 0;
    for (DataFile file : files) {
      cancellation.throwIfCancelled();
      rows += counter.count(file);
    }
    return rows;
  }

  private long count(DataFile file) {
    List<DeleteFile> deletes = files.deletesOf(file);
    if (deletes.isEmpty()) {
      return file.recordCount();
    } else if (deletes.stream()
        .allMatch(delete -> delete.content() == FileContent.POSITION_DELETES)) {
      return file.recordCount()
          - loader.loadPositionDeletes(deletes, file.location()).cardinality();
    }
    Filter filter = new Filter(file, deletes);
    ReadBuilder<Record, ?> reader =
        FormatModelRegistry.readBuilder(file.format(), Record.class, table.io().newInputFile(file))
            .project(filter.requiredSchema())
            .idToConstant(constants(file));
    String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    if (mapping != null) {
      reader = reader.withNameMapping(NameMappingParser.fromJson(mapping));
    }
    long count = 0;
    try (CloseableIterable<Record> rows = filter.filter(reader.build())) {
      for (Iterator<Record> row = rows.iterator(); row.hasNext(); row.next()) {
        count++;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return count;
  }

  /** The values of identity partitions, which an imported file may not hold. */
  private Map<Integer, ?> constants(DataFile file) {
    PartitionSpec spec = requireNonNull(table.specs().get(file.specId()));
    Map<Integer, @Nullable Object> constants = new HashMap<>();
    for (int i = 0; i < spec.fields().size(); i++) {
      PartitionField field = spec.fields().get(i);
      Type type = table.schema().findType(field.sourceId());
      if (field.transform().isIdentity() && type != null) {
        constants.put(
            field.sourceId(),
            IdentityPartitionConverters.convertConstant(
                type, file.partition().get(i, Object.class)));
      }
    }
    return constants;
  }

  /** A delete may compare a column that has been dropped since. */
  private static @Nullable NestedField field(Table table, int id) {
    return Stream.concat(
            Stream.of(table.schema()),
            table.schemas().values().stream()
                .sorted(Comparator.comparingInt(Schema::schemaId).reversed()))
        .map(schema -> schema.findField(id))
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private final class Filter extends DeleteFilter<Record> {
    private final InternalRecordWrapper wrapper;

    Filter(DataFile file, List<DeleteFile> deletes) {
      super(
          file.location(),
          deletes,
          id -> field(table, id),
          new Schema(),
          new DeleteCounter(),
          true);
      this.wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
    }

    @Override
    protected StructLike asStructLike(Record record) {
      return wrapper.wrap(record);
    }

    @Override
    protected InputFile getInputFile(String location) {
      return table.io().newInputFile(location);
    }

    @Override
    protected DeleteLoader newDeleteLoader() {
      return loader;
    }
  }
}
