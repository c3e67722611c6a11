package io.lakegate.loadtest;

import static java.util.stream.Collectors.joining;

import io.lakegate.lake.catalog.LocalFiles;
import io.lakegate.lake.catalog.RoutingFileIO;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * A JDBC catalog on MinIO, which every contender reaches through one {@link FarRelay}.
 *
 * <p>A query is made cold by giving it a <em>fresh</em> table: a new one with metadata files of its
 * own, over data files that others use too. Caches go by table, so none holds anything of it.
 */
final class StoreLake implements AutoCloseable {
  private static final String WAREHOUSE = "s3://lake/warehouse";

  /** Trino would keep small data files in memory by their paths, and so not be cold. */
  private static final String TRINO_CATALOG =
      """
      CREATE CATALOG %s USING iceberg WITH (
        "iceberg.catalog.type" = 'jdbc', "iceberg.jdbc-catalog.catalog-name" = 'lake',
        "iceberg.jdbc-catalog.driver-class" = 'org.sqlite.JDBC',
        "iceberg.jdbc-catalog.connection-url" = '%s',
        "iceberg.jdbc-catalog.default-warehouse-dir" = '%s',
        "fs.memory-cache.max-content-length" = '64kB',
        "fs.native-s3.enabled" = 'true', "s3.endpoint" = 'http://127.0.0.1:%d',
        "s3.region" = 'us-east-1', "s3.path-style-access" = 'true',
        "s3.aws-access-key" = 'lakegate', "s3.aws-secret-key" = 'lakegate-secret')
      """;

  private final Path folder;
  private final StoreTables sources;
  private final Minio minio;
  private final FarRelay relay;
  private final JdbcCatalog direct = new JdbcCatalog();
  private final Map<String, List<DataFile>> uploaded = new HashMap<>();
  private int names;

  StoreLake(Path folder, StoreTables sources) throws IOException, InterruptedException {
    this.folder = folder;
    this.sources = sources;
    minio = new Minio(folder);
    relay = new FarRelay(minio.port());
    Map<String, String> properties = properties(minio.port());
    properties.put("io-impl", RoutingFileIO.class.getName());
    direct.initialize("lake", properties);
  }

  private String uri() {
    return "jdbc:sqlite:" + folder.resolve("catalog.db");
  }

  private Map<String, String> properties(int port) {
    Map<String, String> properties = new HashMap<>(Minio.properties(port));
    properties.put("uri", uri());
    properties.put("warehouse", WAREHOUSE);
    properties.put("jdbc.schema-version", "V1");
    properties.put("jdbc.busy_timeout", "30000");
    return properties;
  }

  FarRelay relay() {
    return relay;
  }

  StoreTables sources() {
    return sources;
  }

  /** A new folder for a gateway. */
  Path home() throws IOException {
    return Files.createTempDirectory(folder, "gateway");
  }

  /** The entry {@code lake} of a gateway's {@code catalogs}. */
  String catalogYaml() {
    return properties(relay.port()).entrySet().stream()
        .map(entry -> entry.getKey() + ": \"" + entry.getValue() + "\"")
        .collect(joining(", ", "lake: {type: jdbc, properties: {", "}}"));
  }

  /** A gateway with default settings, but for these, that keeps no results. */
  LineItemLake gateway(Path home, String yaml) {
    return new LineItemLake(
        home, "catalogs: {%s}%nresult-cache: {enabled: false}%n%s".formatted(catalogYaml(), yaml));
  }

  String createTrinoCatalog(String name) {
    return TRINO_CATALOG.formatted(name, uri(), WAREHOUSE, relay.port());
  }

  SparkProcess spark() throws IOException {
    Map<String, String> properties = properties(relay.port());
    properties.put("io-impl", "org.apache.iceberg.aws.s3.S3FileIO");
    return new SparkProcess(folder, properties);
  }

  /** A table at its newest state, not through the relay. */
  Table table(String schema, String name) {
    return direct.loadTable(TableIdentifier.of(schema, name));
  }

  /** Names a new schema that has fresh tables of these {@link StoreTables}. */
  String fresh(List<String> tables) throws IOException, SQLException {
    String schema = newSchema();
    for (String table : tables) {
      create(schema, table, table);
    }
    return schema;
  }

  /** Names a new schema that has a fresh table over the files that one has now. */
  String fresh(Table original, String name) throws IOException {
    String schema = newSchema();
    create(TableIdentifier.of(schema, name), original, files(original));
    return schema;
  }

  private String newSchema() {
    return "fresh" + ++names;
  }

  void create(String schema, String name, String source) throws IOException, SQLException {
    Table original = sources.load(source);
    if (!uploaded.containsKey(source)) {
      FileIO io = new RoutingFileIO();
      try (io) {
        io.initialize(Minio.properties(minio.port()));
        uploaded.put(
            source, files(original).parallelStream().map(file -> upload(file, io)).toList());
      }
    }
    create(TableIdentifier.of(schema, name), original, uploaded.get(source));
  }

  private void create(TableIdentifier name, Table original, List<DataFile> files) {
    if (!direct.namespaceExists(name.namespace())) {
      direct.createNamespace(name.namespace());
    }
    Transaction creation = direct.buildTable(name, original.schema()).createTransaction();
    AppendFiles append = creation.newAppend();
    files.forEach(append::appendFile);
    append.commit();
    creation.commitTransaction();
  }

  private static DataFile upload(DataFile file, FileIO io) {
    Path local = LocalFiles.localPath(file.location()).orElseThrow();
    String location = "s3://lake/files/" + local.getFileName();
    try (OutputStream out = io.newOutputFile(location).createOrOverwrite()) {
      Files.copy(local, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return DataFiles.builder(PartitionSpec.unpartitioned()).copy(file).withPath(location).build();
  }

  static List<DataFile> files(Table table) throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().includeColumnStats().planFiles()) {
      tasks.forEach(task -> files.add(task.file()));
    }
    return files;
  }

  @Override
  public void close() throws IOException {
    try (minio;
        relay) {
      direct.close();
    }
  }
}
