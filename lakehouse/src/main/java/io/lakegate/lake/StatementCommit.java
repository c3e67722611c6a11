package io.lakegate.lake;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.TableName;
import io.lakegate.lake.catalog.StorageErrors;
import io.lakegate.lake.catalog.Tables;
import io.lakegate.lake.commit.Commit;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Table;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;

/** The commit of a statement's files, with its failures in a client's words. */
final class StatementCommit {
  private StatementCommit() {}

  /** Returns the files' rows. */
  static long run(TableName name, Table table, List<DataFile> files, Consumer<Commit> send) {
    Commit commit = new Commit(table.io());
    try (commit) {
      files.forEach(file -> commit.stage(file.location()));
      send.accept(commit);
    } catch (RuntimeException failure) {
      if (commit.outcome() != Commit.Outcome.LANDED) {
        throw commit.outcome() == Commit.Outcome.ABSENT
            ? rejection(name, failure)
            : unknown(name, failure);
      }
    }
    return Tables.rows(files);
  }

  private static GatewayException rejection(TableName name, RuntimeException failure) {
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
