package io.lakegate.server.telemetry.file;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.zip.GZIPInputStream;

/** A file's text, unzipped if need be. A byte order mark goes before the given encoding. */
record ExportText(Path file, Charset encoding) {
  ExportText {
    if (!Files.isRegularFile(file)) {
      throw new ExportException(
          Files.exists(file) ? "this is not a regular file" : "there is no such file");
    }
  }

  BufferedReader open() throws IOException {
    InputStream bytes = new BufferedInputStream(Files.newInputStream(file));
    try {
      if (start(bytes).startsWith("1f8b")) {
        bytes = new BufferedInputStream(new GZIPInputStream(bytes));
      }
      String start = start(bytes);
      Charset charset = encoding;
      if (start.startsWith("504b0304") || start.startsWith("50415231")) {
        throw new ExportException(
            "this is a workbook, a zip archive or Parquet; save it as CSV or JSON Lines");
      } else if (start.startsWith("fffe") || start.startsWith("feff")) {
        charset = StandardCharsets.UTF_16;
      } else if (start.startsWith("efbbbf")) {
        charset = StandardCharsets.UTF_8;
        bytes.skipNBytes(3);
      }
      return new BufferedReader(new InputStreamReader(bytes, charset.newDecoder()));
    } catch (IOException | ExportException e) {
      bytes.close();
      throw e;
    }
  }

  private static String start(InputStream bytes) throws IOException {
    bytes.mark(4);
    String start = HexFormat.of().formatHex(bytes.readNBytes(4));
    bytes.reset();
    return start;
  }

  /** The first that is neither blank nor a comment. */
  String firstLine() throws IOException {
    try (BufferedReader text = open()) {
      for (String line = text.readLine(); line != null; line = text.readLine()) {
        if (line.indexOf('\0') >= 0) {
          throw notText();
        } else if (!line.isBlank() && !line.matches("(?://|#|```).*")) {
          return line.strip();
        }
      }
    }
    throw new ExportException("the file is empty");
  }

  ExportException failure(IOException cause) {
    if (cause instanceof CharacterCodingException) {
      return notText();
    } else if (cause instanceof EOFException) {
      return new ExportException("the gzip file is cut off");
    }
    return new ExportException(
        cause instanceof AccessDeniedException
            ? "you may not read this file"
            : "it cannot be read: " + cause.getMessage());
  }

  private ExportException notText() {
    return new ExportException(
        "this is not %s text; give its --encoding, such as windows-1252 or UTF-16LE"
            .formatted(encoding));
  }
}
