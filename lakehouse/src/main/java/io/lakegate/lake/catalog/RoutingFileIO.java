package io.lakegate.lake.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.io.BulkDeletionFailureException;
import org.apache.iceberg.io.DelegateFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.FileInfo;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.StorageCredential;
import org.apache.iceberg.io.SupportsBulkOperations;
import org.apache.iceberg.io.SupportsStorageCredentials;

/**
 * Chooses the store by a location's scheme. Iceberg's own chooser leaves local files to Hadoop,
 * which does not force them to disk and puts a checksum file beside each. Catalogs load this class
 * by name.
 */
public final class RoutingFileIO implements DelegateFileIO, SupportsStorageCredentials {
  private enum Store {
    S3("org.apache.iceberg.aws.s3.S3FileIO", "aws"),
    GCS("org.apache.iceberg.gcp.gcs.GCSFileIO", "gcp"),
    ADLS("org.apache.iceberg.azure.adlsv2.ADLSFileIO", "azure");

    private final String implementation;
    private final String library;

    Store(String implementation, String library) {
      this.implementation = implementation;
      this.library = library;
    }
  }

  private final FileIO local = new LocalFileIO();
  private final Map<Store, FileIO> stores = new ConcurrentHashMap<>();
  private volatile Map<String, String> properties = Map.of();
  private volatile List<StorageCredential> credentials = List.of();
  private volatile Supplier<FileIO> vendor = () -> this;

  /** For Iceberg, which then calls {@link #initialize}. */
  public RoutingFileIO() {}

  @Override
  public void initialize(Map<String, String> settings) {
    properties = Collections.unmodifiableMap(new HashMap<>(settings));
  }

  private FileIO route(String location) {
    if (!LocalFiles.isRemote(location)) {
      return local;
    }
    String scheme =
        location.substring(0, Math.max(0, location.indexOf(':'))).toLowerCase(Locale.ROOT);
    Store store =
        switch (scheme) {
          case "s3", "s3a", "s3n" -> Store.S3;
          case "gs" -> Store.GCS;
          case "abfs", "abfss", "wasb", "wasbs" -> Store.ADLS;
          default ->
              throw new GatewayException(
                      ErrorCode.FEATURE_NOT_SUPPORTED,
                      "files at "
                          + (scheme.isEmpty() ? "relative" : scheme + "://")
                          + " locations are not supported")
                  .withHint("Lakegate reads the local disk, S3, GCS and ADLS.");
        };
    return stores.computeIfAbsent(store, this::open);
  }

  private FileIO open(Store store) {
    try {
      FileIO client = load(Class.forName(store.implementation));
      return new RemoteStore(
          client instanceof S3FileIO s3 ? new S3Files(s3, this::renewed) : (DelegateFileIO) client,
          InstantSource.system());
    } catch (ClassNotFoundException | LinkageError e) {
      throw new GatewayException(
              ErrorCode.FEATURE_NOT_SUPPORTED,
              "the libraries for " + store + " are not installed",
              e)
          .withHint(
              "Put iceberg-%s and iceberg-%s-bundle in the folder that LAKEGATE_JARS names."
                  .formatted(store.library, store.library));
    }
  }

  private FileIO load(Class<?> client) {
    return CatalogUtil.loadFileIO(client.getName(), properties, null, credentials);
  }

  /** Says how to get this storage with newly vended credentials, once S3 refuses the old. */
  void renewFrom(Supplier<FileIO> source) {
    vendor = source;
  }

  private Optional<S3FileIO> renewed() {
    if (!(vendor.get() instanceof RoutingFileIO fresh)
        || (fresh.properties.equals(properties) && fresh.credentials.equals(credentials))) {
      return Optional.empty();
    }
    properties = fresh.properties;
    credentials = fresh.credentials;
    return Optional.of((S3FileIO) load(S3FileIO.class));
  }

  @Override
  public InputFile newInputFile(String location) {
    try {
      return route(location).newInputFile(location);
    } catch (RuntimeException unsupported) {
      TimeLimit.failRead(unsupported);
      throw unsupported;
    }
  }

  @Override
  public InputFile newInputFile(String location, long length) {
    return route(location).newInputFile(location, length);
  }

  @Override
  public OutputFile newOutputFile(String location) {
    return route(location).newOutputFile(location);
  }

  @Override
  public void deleteFile(String location) {
    route(location).deleteFile(location);
  }

  @Override
  public void deleteFiles(Iterable<String> locations) throws BulkDeletionFailureException {
    Map<FileIO, List<String>> byStore = new HashMap<>();
    locations.forEach(
        location ->
            byStore.computeIfAbsent(route(location), io -> new ArrayList<>()).add(location));
    byStore.forEach(RoutingFileIO::deleteAll);
  }

  /** Tries every file before it reports a failure, as a bulk delete must. */
  static void deleteAll(FileIO io, Iterable<String> locations) {
    if (io instanceof SupportsBulkOperations bulk) {
      bulk.deleteFiles(locations);
      return;
    }
    List<RuntimeException> failures = new ArrayList<>();
    for (String location : locations) {
      try {
        io.deleteFile(location);
      } catch (RuntimeException e) {
        failures.add(e);
      }
    }
    if (!failures.isEmpty()) {
      BulkDeletionFailureException failure = new BulkDeletionFailureException(failures.size());
      failure.addSuppressed(failures.get(0));
      throw failure;
    }
  }

  @Override
  public Iterable<FileInfo> listPrefix(String prefix) {
    return TableStorage.prefixes(route(prefix)).listPrefix(prefix);
  }

  @Override
  public void deletePrefix(String prefix) {
    TableStorage.prefixes(route(prefix)).deletePrefix(prefix);
  }

  @Override
  public Map<String, String> properties() {
    return properties;
  }

  @Override
  public void setCredentials(List<StorageCredential> vended) {
    credentials = List.copyOf(vended);
  }

  @Override
  public List<StorageCredential> credentials() {
    return credentials;
  }

  @Override
  public void close() {
    stores.values().forEach(FileIO::close);
  }
}
