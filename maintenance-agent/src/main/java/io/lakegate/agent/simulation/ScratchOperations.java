package io.lakegate.agent.simulation;

import io.lakegate.lake.catalog.ForwardingOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.LocationProvider;

/** A table whose new data files, manifests and manifest lists all go to one folder. */
final class ScratchOperations extends ForwardingOperations {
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

  private final String folder;

  ScratchOperations(TableOperations table, String folder) {
    super(table);
    this.folder = folder;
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
    return new ScratchOperations(operations.temp(uncommitted), folder);
  }

  @Override
  public void commit(TableMetadata base, TableMetadata updated) {
    operations.commit(base, updated);
  }
}
