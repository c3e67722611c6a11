package io.lakegate.api.session;

import java.nio.charset.Charset;
import java.util.Set;

/** How the rows of a bulk load are written. */
public sealed interface UploadFormat {
  /**
   * PostgreSQL's {@code COPY … FROM STDIN}.
   *
   * @param matchHeader whether the header must have the columns' names
   * @param forceNotNull the columns in which no text stands for null
   * @param forceNull the columns in which the text for null does so in quotes too
   */
  record Copy(
      CopyOptions options,
      Charset encoding,
      boolean matchHeader,
      Set<String> forceNotNull,
      Set<String> forceNull)
      implements UploadFormat {}

  /**
   * MySQL's {@code LOAD DATA LOCAL}.
   *
   * @param file the name by which the client knows it
   * @param quote one ASCII character, or empty, as is the escape
   * @param lineStart what precedes each row; text before it is passed over
   */
  record LocalFile(
      String file,
      Charset encoding,
      String fieldEnd,
      String quote,
      String escape,
      String lineStart,
      String lineEnd,
      long ignoredLines)
      implements UploadFormat {}
}
