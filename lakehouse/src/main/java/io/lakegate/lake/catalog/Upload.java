package io.lakegate.lake.catalog;

import java.io.IOException;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;

/** A stream that makes a file only if it is closed, and can be abandoned instead. */
public abstract class Upload extends PositionOutputStream {
  /** Writes a file's content. */
  public interface Content {
    void writeTo(PositionOutputStream out) throws IOException;
  }

  /** Takes back what has been sent, and makes closing do nothing. Never fails. */
  abstract void abandon();

  /**
   * Makes a file and returns its size. After a failure no more is sent, and the caller deletes the
   * file, which may exist.
   */
  public static long write(OutputFile file, Content content) throws IOException {
    try (PositionOutputStream out = file.createOrOverwrite()) {
      try {
        content.writeTo(out);
        return out.getPos();
      } catch (IOException | RuntimeException | Error e) {
        abandon(out);
        throw e;
      }
    }
  }

  static void abandon(PositionOutputStream out) {
    if (out instanceof Upload upload) {
      upload.abandon();
    }
  }
}
