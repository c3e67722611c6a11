package io.lakegate.server.state;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One version of the routing rules or of the policies.
 *
 * @param author null for a change in the file
 */
public record SettingVersion(
    long version,
    Instant createdAt,
    Origin origin,
    @Nullable String author,
    @Nullable String comment,
    JsonNode document) {

  public enum Origin {
    FILE,
    API,
    ROLLBACK
  }

  /** What a new version is made of. */
  public record Edit(
      Origin origin, @Nullable String author, @Nullable String comment, JsonNode document) {}
}
