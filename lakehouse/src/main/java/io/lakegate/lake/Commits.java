package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.TableStorage;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CleanableFailure;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;

/** Decides what a failed commit means for its data files. */
final class Commits {

  private Commits() {}

  /**
   * Commits files, and returns their rows.
   *
   * @param landed asks the catalog whether the commit is there. A lost reply, or a conflict with
   *     the commit's own first attempt, can report failure for one that is.
   */
  static long run(
      TableName name, FileIO io, List<DataFile> files, Runnable commit, BooleanSupplier landed) {
    try {
      commit.run();
    } catch (RuntimeException failure) {
      if (!hasLanded(name, landed, failure)) {
        if (!isRejection(failure)) {
          throw unknown(name, failure);
        }
        files.forEach(file -> TableStorage.discard(io, file.location()));
        throw rejection(name, failure);
      }
    }
    return files.stream().mapToLong(DataFile::recordCount).sum();
  }

  private static boolean hasLanded(
      TableName name, BooleanSupplier landed, RuntimeException failure) {
    try {
      return !(failure instanceof GatewayException) && landed.getAsBoolean();
    } catch (RuntimeException e) {
      failure.addSuppressed(e);
      throw unknown(name, failure);
    }
  }

  /** Anything else may be a request that is still on its way to the catalog. */
  private static boolean isRejection(RuntimeException failure) {
    return failure instanceof GatewayException
        || failure instanceof CleanableFailure
        || failure instanceof AlreadyExistsException
        || failure instanceof NoSuchTableException;
  }

  static GatewayException rejection(TableName name, RuntimeException failure) {
    if (failure instanceof AlreadyExistsException) {
      return Creation.duplicate(name);
    } else if (failure instanceof NoSuchTableException) {
      return OpenCatalog.noSuchTable(name);
    } else if (failure instanceof CommitFailedException) {
      return new GatewayException(
              ErrorCode.COMMIT_CONFLICT,
              "could not commit to table \"" + name + "\" because other writers kept changing it",
              failure)
          .withHint("Nothing was written. Run the statement again.");
    }
    return StorageErrors.translate(failure);
  }

  private static GatewayException unknown(TableName name, RuntimeException failure) {
    return new GatewayException(
            ErrorCode.COMMIT_STATE_UNKNOWN,
            "the commit to table \""
                + name
                + "\" may or may not have happened: "
                + StorageErrors.reason(failure),
            failure)
        .withHint("Look at the table before running the statement again.");
  }
}
