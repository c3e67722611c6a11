package io.lakegate.lake.catalog;

import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.util.LocationUtil;

/** A table whose commits stay in this object, so that Iceberg's updates can prepare a change. */
public final class DraftOperations implements TableOperations {
  private final FileIO io;
  private final long snapshotId;
  private TableMetadata metadata;

  /** A snapshot that is made here gets the given id. */
  public DraftOperations(TableMetadata metadata, FileIO io, long snapshotId) {
    this.metadata = metadata;
    this.io = io;
    this.snapshotId = snapshotId;
  }

  @Override
  public TableMetadata current() {
    return metadata;
  }

  @Override
  public TableMetadata refresh() {
    return metadata;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void commit(TableMetadata base, TableMetadata updated) {
    if (base != metadata) {
      throw new IllegalStateException("An update was begun before the last one was committed");
    }
    metadata = updated;
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String fileName) {
    String folder =
        metadata.property(
            TableProperties.WRITE_METADATA_LOCATION, metadata.location() + "/metadata");
    return LocationUtil.stripTrailingSlash(folder) + "/" + fileName;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(metadata.location(), metadata.properties());
  }

  @Override
  public long newSnapshotId() {
    return snapshotId;
  }
}
