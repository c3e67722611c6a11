package io.lakegate.agent.procedure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import io.lakegate.agent.cleanup.ImportSource;
import io.lakegate.agent.config.TableNames;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.scan.ScanFilter;
import io.lakegate.api.scan.TableScan;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.TableName;
import io.lakegate.api.table.TableRef;
import io.lakegate.api.type.DataType;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.RowChange;
import io.lakegate.lake.catalog.Parallel;
import io.lakegate.lake.scan.FileScan;
import io.lakegate.lake.scan.PlannedFile;
import io.lakegate.lake.write.ImportedFiles;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/**
 * Spark's {@code add_files}: makes Parquet files part of a table where they lie. Unlike the other
 * procedures it changes a table's rows, so it is part of its caller's transaction.
 */
public final class AddFiles {
  public static final String NAME = "add_files";

  static final Procedure SIGNATURE =
      new Procedure(
          NAME,
          List.of(
              "table", "source_table", "partition_filter", "check_duplicate_files", "parallelism"),
          Procedure.columns(DataType.BIGINT, "added_files_count changed_partition_count"),
          (steps, job, arguments) -> {
            throw new IllegalStateException("An import is no job");
          });

  private static final int MAX_FILES = 100_000;
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  private final Arguments arguments;
  private final TableName name;
  private final LakeView lake;
  private final Table table;
  private final Cancellation cancellation;

  AddFiles(Arguments arguments, TableName name, LakeView lake, Cancellation cancellation) {
    this.arguments = arguments;
    this.name = name;
    this.lake = lake;
    this.table = lake.changes().table(name);
    this.cancellation = cancellation;
  }

  List<List<@Nullable Object>> run() {
    Declarations declared = lake.table(TableRef.of(name)).orElseThrow().declared();
    if (!declared.keys().isEmpty() || !declared.checks().isEmpty()) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "add_files reads no rows, so it cannot add to a table with keys or CHECK constraints")
          .withHint("Add the files to a table that has none, and INSERT from that.");
    }
    List<FileInfo> found = find();
    if (arguments.flag("check_duplicate_files").orElse(true)) {
      refuseDuplicates(found);
    }
    String stored = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    NameMapping mapping =
        stored == null ? MappingUtil.create(table.schema()) : NameMappingParser.fromJson(stored);
    List<DataFile> files = entries(found, new ImportedFiles(table, mapping));
    if (stored == null) {
      lake.changes()
          .alter(
              name,
              changed ->
                  changed
                      .updateProperties()
                      .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(mapping))
                      .commit());
    }
    lake.changes().importFiles(name, files);
    return Procedure.row(
        (long) files.size(),
        files.stream()
            .map(file -> table.spec().partitionToPath(file.partition()))
            .distinct()
            .count());
  }

  private List<FileInfo> find() {
    String location = location(arguments.required("source_table", Arguments::text));
    Map<Integer, @Nullable Object> filter = new HashMap<>();
    arguments
        .map("partition_filter")
        .forEach(
            (key, value) -> {
              NestedField column = table.schema().asStruct().caseInsensitiveField(key.toString());
              if (column == null || !table.spec().identitySourceIds().contains(column.fieldId())) {
                throw Arguments.invalid("the table is not partitioned by \"" + key + "\"");
              }
              filter.put(
                  column.fieldId(), value(column, value == null ? HIVE_NULL : value.toString()));
            });
    List<FileInfo> found =
        ImportSource.files(table, location, cancellation).stream()
            .filter(file -> folderValues(file).entrySet().containsAll(filter.entrySet()))
            .toList();
    if (found.isEmpty()) {
      throw Arguments.invalid(
          "there is no file to add at "
              + location
              + (filter.isEmpty() ? "" : " in that partition"));
    } else if (found.size() > MAX_FILES) {
      throw new GatewayException(
              ErrorCode.LIMIT_EXCEEDED, "one call can add at most " + MAX_FILES + " files")
          .withHint("Add them in parts, with partition_filter.");
    }
    return found;
  }

  private static String location(String source) {
    List<String> parts = TableNames.parts(source);
    if (parts.size() != 2 || !parts.get(0).equalsIgnoreCase("parquet")) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "add_files can only add Parquet files, by their folder")
          .withHint("Write source_table => '`parquet`.`s3://bucket/folder`'.");
    } else if (!parts.get(1).startsWith("/") && !parts.get(1).contains(":/")) {
      throw Arguments.invalid("the folder in source_table must be a URL or an absolute path");
    }
    return parts.get(1);
  }

  /** What folders such as {@code day=2025-01-31} say about the table's columns, by field id. */
  private Map<Integer, @Nullable Object> folderValues(FileInfo file) {
    Map<Integer, @Nullable Object> values = new HashMap<>();
    String location = file.location();
    for (String folder : location.substring(0, location.lastIndexOf('/')).split("/", -1)) {
      String[] parts = folder.split("=", 2);
      NestedField column =
          parts.length < 2
              ? null
              : table.schema().asStruct().caseInsensitiveField(unescaped(parts[0]));
      if (column != null) {
        values.put(column.fieldId(), value(column, unescaped(parts[1])));
      }
    }
    return values;
  }

  /** Hive writes {@code %2F} for a slash, but leaves a plus sign as it is. */
  private static String unescaped(String text) {
    return URLDecoder.decode(
        text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
  }

  private static @Nullable Object value(NestedField column, String text) {
    try {
      if (column.type().typeId() != Type.TypeID.BOOLEAN
          || text.matches("(?i)true|false|" + HIVE_NULL)) {
        Object value = Conversions.fromPartitionString(column.type(), text);
        return value instanceof BigDecimal number
            ? number.setScale(((Types.DecimalType) column.type()).scale(), RoundingMode.UNNECESSARY)
            : value;
      }
    } catch (IllegalArgumentException
        | ArithmeticException
        | DateTimeException
        | UnsupportedOperationException e) {
      throw notValue(column, text, e);
    }
    throw notValue(column, text, null);
  }

  private static GatewayException notValue(
      NestedField column, String text, @Nullable Throwable cause) {
    return new GatewayException(
        ErrorCode.INVALID_TEXT_REPRESENTATION,
        "the partition %s=%s cannot be read as %s".formatted(column.name(), text, column.type()),
        cause);
  }

  private void refuseDuplicates(List<FileInfo> found) {
    Set<String> wanted =
        found.stream().map(file -> ImportSource.identity(file.location())).collect(toSet());
    TableScan all =
        new TableScan(TableRef.of(name), List.of(), ScanFilter.ALL, Set.of(), Set.of(), Set.of());
    for (PlannedFile file : ((FileScan) lake.plan(all)).files()) {
      if (wanted.contains(ImportSource.identity(file.location()))) {
        throw new GatewayException(
                ErrorCode.NOT_IN_PREREQUISITE_STATE,
                "nothing was added: the table already has " + file.location())
            .withHint("To have its rows twice, give check_duplicate_files => false.");
      }
    }
    // Another writer may be adding the same files just now.
    lake.changes().changeRows(name, RowChange.adding(List.of()).conflictingWith(ScanFilter.ALL));
  }

  private List<DataFile> entries(List<FileInfo> found, ImportedFiles footers) {
    DataFile[] entries = new DataFile[found.size()];
    int lanes = Math.min(found.size(), arguments.count("parallelism", 1).orElse(found.size()));
    Parallel.forEach(
        IntStream.range(0, lanes).boxed().toList(),
        cancellation::throwIfCancelled,
        lane -> {
          for (int i = lane; i < entries.length; i += lanes) {
            cancellation.throwIfCancelled();
            entries[i] = entry(found.get(i), footers);
          }
        });
    return List.of(entries);
  }

  private DataFile entry(FileInfo file, ImportedFiles footers) {
    try {
      return footers.entry(file, folderValues(file));
    } catch (GatewayException e) {
      throw new GatewayException(
          e.code(), "cannot add " + file.location() + ": " + e.getMessage(), e);
    }
  }
}
