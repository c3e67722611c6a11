package io.lakegate.api.session;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How {@code COPY} writes rows. The characters are ASCII.
 *
 * @param forceQuote the columns whose values CSV always quotes; null for all
 */
public record CopyOptions(
    Format format,
    char delimiter,
    String nullText,
    boolean header,
    char quote,
    char escape,
    @Nullable Set<String> forceQuote) {

  public enum Format {
    TEXT,
    CSV,
    BINARY
  }
}
