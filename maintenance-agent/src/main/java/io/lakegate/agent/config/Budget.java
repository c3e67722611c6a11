package io.lakegate.agent.config;

import org.jspecify.annotations.Nullable;

/**
 * How much work the agent may take on. The constructor throws {@link IllegalArgumentException} with
 * a message that names the key.
 *
 * @param concurrency the tables worked on at once, by the agent and by calls together
 * @param bytesPerHour the data that the agent may rewrite or scan unasked; null for no bound
 */
public record Budget(int concurrency, @Nullable Long bytesPerHour) {
  public static final Budget DEFAULT = new Budget(1, null);

  public Budget {
    if (concurrency < 1 || concurrency > 64) {
      throw new IllegalArgumentException("concurrency must be from 1 to 64, not " + concurrency);
    }
    if (bytesPerHour != null && bytesPerHour < 1000) {
      throw new IllegalArgumentException("bytes-per-hour must be at least 1 KB");
    }
  }
}
