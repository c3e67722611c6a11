package io.lakegate.lake.catalog;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.util.Objects;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * A REST catalog that withholds the files of a table whose scans it must plan itself, since such a
 * plan may leave out files that the manifests name. Catalogs load this class by name.
 */
public final class RestTables extends RESTCatalog {
  /** How Iceberg's client reports a catalog that demands to plan, but has no route for it. */
  private static final String NO_PLAN_ROUTE = "Server requires server-side scan planning";

  /** For Iceberg, which then calls {@link #initialize}. */
  public RestTables() {}

  @Override
  public Table loadTable(TableIdentifier name) {
    Table table = fetch(name);
    // Tables that come with nothing of their own share the catalog's storage.
    if (table.io() instanceof RoutingFileIO io
        && !(io.credentials().isEmpty() && io.properties().equals(properties()))) {
      io.renewFrom(() -> fetch(name).io());
    }
    return table instanceof BaseTable base
        ? new BaseTable(new Operations(name, base), base.name())
        : table;
  }

  private Table fetch(TableIdentifier name) {
    // The client's cache empties only in the background, and would answer with the old settings.
    invalidateTable(name);
    try {
      return super.loadTable(name);
    } catch (IllegalStateException e) {
      throw String.valueOf(e.getMessage()).startsWith(NO_PLAN_ROUTE) ? refusal(name) : e;
    }
  }

  private static GatewayException refusal(TableIdentifier name) {
    return new GatewayException(
            ErrorCode.FEATURE_NOT_SUPPORTED,
            "the catalog demands server-side scan planning for table \""
                + name
                + "\" (scan-planning-mode is server), which is not supported")
        .withHint("Have the catalog allow client-side planning, or use a client that asks it.");
  }

  /** Stands for the files of such a table. */
  record Withheld(TableIdentifier table, FileIO files) implements FileIO {
    GatewayException refusal() {
      return RestTables.refusal(table);
    }

    @Override
    public InputFile newInputFile(String location) {
      throw refusal();
    }

    @Override
    public OutputFile newOutputFile(String location) {
      throw refusal();
    }

    @Override
    public void deleteFile(String location) {
      throw refusal();
    }
  }

  /**
   * Refreshes by loading the table, which is the same request, because Iceberg's own refresh
   * ignores the settings in the reply. The first load's storage client is kept.
   */
  private final class Operations extends ForwardingOperations {
    private final TableIdentifier name;
    private volatile TableOperations latest;
    private volatile boolean withheld;

    Operations(TableIdentifier name, BaseTable table) {
      super(table.operations());
      this.name = name;
      this.latest = table.operations();
      this.withheld = isPlannedByServer(table);
    }

    /** The client weighs the table's, the catalog's and our own settings, and shows only this. */
    private static boolean isPlannedByServer(BaseTable table) {
      return !table.allowDistributedPlanning();
    }

    @Override
    public TableMetadata refresh() {
      if (!(fetch(name) instanceof BaseTable table)) {
        throw new NoSuchTableException("Table does not exist: %s", name);
      }
      TableMetadata known = latest.current();
      TableMetadata found = table.operations().current();
      if (known.uuid() != null && !known.uuid().equals(found.uuid())) {
        throw new IllegalStateException("Table UUID does not match: " + name + " was replaced");
      }
      withheld = isPlannedByServer(table);
      if (!Objects.equals(known.metadataFileLocation(), found.metadataFileLocation())) {
        latest = table.operations();
      }
      return latest.current();
    }

    @Override
    public TableMetadata current() {
      return latest.current();
    }

    @Override
    public void commit(TableMetadata base, TableMetadata updated) {
      if (withheld) {
        throw refusal(name);
      }
      latest.commit(base, updated);
    }

    @Override
    public FileIO io() {
      return withheld ? new Withheld(name, operations.io()) : operations.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
      return latest.metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
      return latest.locationProvider();
    }

    @Override
    public TableOperations temp(TableMetadata uncommitted) {
      if (withheld) {
        throw refusal(name);
      }
      return operations.temp(uncommitted);
    }
  }
}
