package io.lakegate.agent.cleanup;

import com.fasterxml.jackson.core.JacksonException;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.Lakehouse;
import io.lakegate.lake.catalog.TableState;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.NotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where each table of the lake keeps its files, so that no clean-up reaches another's. */
public final class Neighbours {
  private static final Logger LOG = LoggerFactory.getLogger(Neighbours.class);

  private record Claim(String tableId, Set<String> folders) {}

  private final Lakehouse lake;
  private final Map<TableName, Claim> claims = new ConcurrentHashMap<>();

  public Neighbours(Lakehouse lake) {
    this.lake = lake;
  }

  /** Takes in a state that was loaded anyway. */
  public void note(TableState table) {
    claims.put(table.name(), new Claim(table.id(), Locations.folders(table.metadata())));
  }

  /** Makes the next check look at every table again. */
  public void forget() {
    claims.clear();
  }

  /** Refuses if the table is also registered under another name, whose history may differ. */
  void requireSoleName(TableName name, TableMetadata table) {
    String id = TableState.idOf(table);
    others(name)
        .forEach(
            (other, claim) -> {
              if (claim.tableId().equals(id)) {
                throw Deletion.refusal(
                    "the table shares its files with "
                        + other
                        + ", which was registered from the same metadata");
              }
            });
  }

  /** Refuses if another table's folder is this one's, or lies inside or around it. */
  void requireSoleOwner(TableName name, TableMetadata table) {
    String own = Locations.key(table.location());
    others(name)
        .forEach(
            (other, claim) -> {
              if (claim.folders().contains(own)) {
                throw Deletion.refusal("the table's location is shared with " + other);
              }
              for (String folder : claim.folders()) {
                if (Locations.within(folder, own) || Locations.within(own, folder)) {
                  throw Deletion.refusal(
                      "the locations of the table and of " + other + " are nested");
                }
              }
            });
  }

  private Map<TableName, Claim> others(TableName name) {
    Map<TableName, Claim> others = new LinkedHashMap<>();
    List<TableName> all = lake.tables();
    claims.keySet().retainAll(new HashSet<>(all));
    for (TableName other : all) {
      Claim claim = claims.get(other);
      if (claim == null) {
        claim = load(other);
      }
      if (claim != null && !other.equals(name)) {
        others.put(other, claim);
      }
    }
    return others;
  }

  private @Nullable Claim load(TableName name) {
    try {
      Optional<TableState> table = lake.state(name);
      table.ifPresent(this::note);
      return table
          .map(found -> new Claim(found.id(), Locations.folders(found.metadata())))
          .orElse(null);
    } catch (GatewayException e) {
      if (mayPass(e)) {
        throw Deletion.refusal(
            "it is not known whether " + name + " shares its files: " + e.getMessage());
      }
      // One broken table must not stop all clean-up. A listing still shows its metadata files.
      LOG.debug("The location of {} is unknown", name, e);
      return null;
    }
  }

  /** Whether the table may be whole, and only out of reach for now. */
  private static boolean mayPass(GatewayException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof NotFoundException || cause instanceof JacksonException) {
        return false;
      }
    }
    return failure.code() == ErrorCode.IO_ERROR || failure.code() == ErrorCode.QUERY_CANCELED;
  }
}
