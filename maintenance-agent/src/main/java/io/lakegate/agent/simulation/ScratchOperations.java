package io.lakegate.agent.simulation;

import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.encryption.EncryptionManager;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table whose new data files, manifests and manifest lists all go to one folder. */
record ScratchOperations(TableOperations table, String folder) implements TableOperations {
  private record Locations(String folder) implements LocationProvider {
    @Override
    public String newDataLocation(String name) {
      return folder + name;
    }

    @Override
    public String newDataLocation(PartitionSpec spec, StructLike partition, String name) {
      return folder + name;
    }
  }

  @Override
  public String metadataFileLocation(String name) {
    return folder + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return new Locations(folder);
  }

  @Override
  public TableOperations temp(TableMetadata uncommitted) {
    return new ScratchOperations(table.temp(uncommitted), folder);
  }

  @Override
  public TableMetadata current() {
    return table.current();
  }

  @Override
  public TableMetadata refresh() {
    return table.refresh();
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    table.commit(base, updated);
  }

  @Override
  public FileIO io() {
    return table.io();
  }

  @Override
  public EncryptionManager encryption() {
    return table.encryption();
  }

  @Override
  public long newSnapshotId() {
    return table.newSnapshotId();
  }
}
