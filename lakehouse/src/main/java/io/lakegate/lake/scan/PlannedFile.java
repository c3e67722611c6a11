package io.lakegate.lake.scan;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.ParquetFooter;
import io.lakegate.lake.catalog.StorageErrors;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.SchemaElement;
import org.jspecify.annotations.Nullable;

/** A data file to read, without its statistics. */
public final class PlannedFile {
  private final String location;
  private final FileFormat format;
  private final boolean encrypted;
  private final long rows;
  private final long bytes;
  private final List<Integer> identitySources;
  private volatile @Nullable String checkedPath;

  /** Describes a file of the given partition spec. */
  public PlannedFile(DataFile file, PartitionSpec spec) {
    location = file.location();
    format = file.format();
    encrypted = file.keyMetadata() != null;
    rows = file.recordCount();
    bytes = file.fileSizeInBytes();
    identitySources = List.copyOf(spec.identitySourceIds());
  }

  public String location() {
    return location;
  }

  public long rows() {
    return rows;
  }

  public long bytes() {
    return bytes;
  }

  /**
   * Where DuckDB finds the file. The first call looks at the file's schema, and refuses whatever
   * reading by field id would get wrong.
   */
  public String readablePath() {
    String path = checkedPath;
    if (path == null) {
      path = check().toString();
      checkedPath = path;
    }
    return path;
  }

  private Path check() {
    if (format != FileFormat.PARQUET) {
      throw refusal("data files in " + format + " format");
    } else if (encrypted) {
      throw refusal("encrypted data files");
    }
    Path path = LocalFiles.path(location);
    Set<Integer> ids = new HashSet<>();
    List<SchemaElement> elements = schema(path);
    for (SchemaElement element : elements.subList(1, elements.size())) {
      if (element.isSetField_id()) {
        ids.add(element.getField_id());
      } else if (!isWrapper(element)) {
        throw refusal("Parquet files without field ids");
      }
    }
    if (!ids.containsAll(identitySources)) {
      throw refusal("data files that leave out a partition column");
    }
    return path;
  }

  /** The inner groups of lists and maps have no ids, nor do the parts of a variant. */
  private static boolean isWrapper(SchemaElement element) {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED
        && element.getNum_children() > 0;
  }

  private static List<SchemaElement> schema(Path path) {
    try {
      return ParquetFooter.readSchema(path);
    } catch (IOException e) {
      throw StorageErrors.translate(new UncheckedIOException(e));
    }
  }

  private static GatewayException refusal(String what) {
    return new GatewayException(
        ErrorCode.FEATURE_NOT_SUPPORTED, "the table has " + what + ", which cannot be read yet");
  }
}
