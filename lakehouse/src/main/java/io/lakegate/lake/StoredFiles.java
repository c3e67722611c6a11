package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableState;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;

/** What a change of a table's definition needs to know of all its current files. */
public final class StoredFiles {
  private StoredFiles() {}

  /** Where rows go that take the place of all that the view has in the table. */
  public static WriteTarget replacing(LakeView view, LakeChanges changes, TableName name) {
    TableState table = view.state(name).orElseThrow();
    return new WriteTarget() {
      @Override
      public TableName name() {
        return name;
      }

      @Override
      public long write(Function<Table, List<DataFile>> writer) {
        List<DataFile> data =
            StorageErrors.translating(() -> data(table, DataFile::copyWithoutStats));
        List<DeleteFile> deletes = StorageErrors.translating(() -> deletes(table));
        List<DataFile> written = StorageErrors.translating(() -> writer.apply(changes.table(name)));
        changes.changeRows(
            name, new RowChange(written, data, List.of(), deletes, Set.of(), ScanFilter.ALL));
        return written.stream().mapToLong(DataFile::recordCount).sum();
      }
    };
  }

  /**
   * No value of a numeric column lies beyond this one, by the bounds of the files. Empty if the
   * table has no rows.
   *
   * @throws GatewayException if a file does not say
   */
  public static OptionalLong bound(TableState table, int fieldId, boolean upper) {
    Type type = table.metadata().schema().findType(fieldId);
    if (type == null) {
      return OptionalLong.empty();
    }
    LongStream bounds =
        StorageErrors.translating(() -> data(table, file -> file.copyWithStats(Set.of(fieldId))))
            .stream()
            .flatMapToLong(file -> bound(file, fieldId, type, upper));
    return upper ? bounds.max() : bounds.min();
  }

  private static LongStream bound(DataFile file, int fieldId, Type type, boolean upper) {
    Map<Integer, ByteBuffer> bounds = upper ? file.upperBounds() : file.lowerBounds();
    ByteBuffer bound = bounds == null ? null : bounds.get(fieldId);
    if (bound != null) {
      BigDecimal value = new BigDecimal(Conversions.fromByteBuffer(type, bound).toString());
      return LongStream.of(value.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue());
    } else if (file.nullValueCounts() != null
        && Objects.equals(file.nullValueCounts().get(fieldId), file.recordCount())) {
      return LongStream.empty();
    }
    throw new GatewayException(
            ErrorCode.NOT_IN_PREREQUISITE_STATE,
            "the column's next number is not known, and the table's files do not record their highest")
        .withHint("Restart its sequence, or set AUTO_INCREMENT, above the highest value.");
  }

  private static List<DataFile> data(TableState table, UnaryOperator<DataFile> copy) {
    List<DataFile> files = new ArrayList<>();
    for (ManifestFile manifest : manifests(table, ManifestContent.DATA)) {
      try (var reader = ManifestFiles.read(manifest, table.io(), table.metadata().specsById())) {
        reader.forEach(file -> files.add(copy.apply(file)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  private static List<DeleteFile> deletes(TableState table) {
    List<DeleteFile> files = new ArrayList<>();
    for (ManifestFile manifest : manifests(table, ManifestContent.DELETES)) {
      try (var reader =
          ManifestFiles.readDeleteManifest(manifest, table.io(), table.metadata().specsById())) {
        reader.forEach(file -> files.add(file.copyWithoutStats()));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return files;
  }

  private static List<ManifestFile> manifests(TableState table, ManifestContent content) {
    Snapshot snapshot = table.metadata().currentSnapshot();
    return snapshot == null
        ? List.of()
        : table.manifests(snapshot).stream().filter(each -> each.content() == content).toList();
  }
}
