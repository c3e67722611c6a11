package io.lakegate.lake.catalog;

import com.fasterxml.jackson.core.JacksonException;
import com.google.common.base.Throwables;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.NoSuchFileException;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotFoundException;
import software.amazon.awssdk.core.exception.SdkClientException;

/** Turns failures of catalogs and disks into errors for clients, which name no path. */
public final class StorageErrors {
  private StorageErrors() {}

  public static <T> T translating(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw translate(e);
    }
  }

  public static GatewayException translate(RuntimeException failure) {
    return failure instanceof CommitStateUnknownException
        ? new GatewayException(
            ErrorCode.COMMIT_STATE_UNKNOWN,
            "the change may or may not have happened: " + reason(failure),
            failure)
        : classify(failure);
  }

  /** What lies behind a failure, in words that are fit for a client. */
  public static String reason(RuntimeException failure) {
    return classify(failure).getMessage();
  }

  private static GatewayException classify(RuntimeException failure) {
    ErrorCode code = ErrorCode.INTERNAL_ERROR;
    boolean inDatabase = false;
    String message = "the lake could not do this; the server's log has the cause";
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      Optional<GatewayException> remote = RemoteErrors.translate(cause, failure);
      if (cause instanceof GatewayException known) {
        return known;
      } else if (isDiskFull(String.valueOf(cause.getMessage()))) {
        return diskFull(failure);
      } else if (cause instanceof NotFoundException || cause instanceof NoSuchFileException) {
        return missingFile(failure);
      } else if (cause instanceof NoSuchTableException) {
        return new GatewayException(
            ErrorCode.UNDEFINED_TABLE, "the table was dropped or renamed meanwhile", failure);
      } else if (remote.isPresent()) {
        return remote.get();
      } else if (cause instanceof SQLException) {
        inDatabase = true;
        code = ErrorCode.IO_ERROR;
        message = "could not use the catalog's database; the server's log has the cause";
      } else if (cause instanceof IOException && !inDatabase) {
        code = ErrorCode.IO_ERROR;
        message =
            "could not read or write one of the table's files; the server's log has the cause";
      }
    }
    return new GatewayException(code, message, failure);
  }

  /** Whether a file is missing or cannot be parsed, as opposed to being out of reach. */
  public static boolean isDamage(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(cause -> cause instanceof NotFoundException || cause instanceof JacksonException);
  }

  /** Whether access was denied, or there were no credentials to ask with. */
  public static boolean isClosedToUs(RuntimeException failure) {
    return classify(failure).code() == ErrorCode.INSUFFICIENT_PRIVILEGE
        || (failure instanceof SdkClientException && failure.getCause() == null);
  }

  public static boolean isTimeout(Throwable failure) {
    return Throwables.getCausalChain(failure).stream()
        .anyMatch(SocketTimeoutException.class::isInstance);
  }

  public static boolean isDiskFull(String message) {
    return message.contains("No space left on device")
        || message.contains("Disk quota exceeded")
        || message.contains("SQLITE_FULL");
  }

  public static GatewayException diskFull(Throwable cause) {
    return new GatewayException(
        ErrorCode.DISK_FULL, "could not write to disk: no space left on device", cause);
  }

  public static GatewayException missingFile(Throwable cause) {
    return new GatewayException(ErrorCode.IO_ERROR, "one of the table's files is missing", cause)
        .withHint(
            "The table may have been dropped, or its snapshot expired, while the statement ran.");
  }
}
