package io.lakegate.server.telemetry.file;

/** A file that cannot be read as it is. The message names the cause and the fix. */
public final class ExportException extends RuntimeException {
  ExportException(String message) {
    super(message, null, false, false);
  }
}
