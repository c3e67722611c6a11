package io.lakegate.server.webhook;

import java.net.URI;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One receiver of events.
 *
 * @param url a secret beyond its host, since many services put their token in the path
 * @param secret signs each request, unless it is null
 */
public record Webhook(URI url, Set<Event> events, @Nullable String secret) {
  /** What can be announced. */
  public enum Event {
    APPROVAL_REQUESTED("approval.requested"),
    APPROVAL_DECIDED("approval.decided"),
    INSIGHT_CRITICAL("insight.critical"),
    JOB_FAILED("job.failed");

    private final String label;

    Event(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** The part of a URL that may be shown. */
  public static String origin(URI url) {
    return url.getScheme() + "://" + url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
  }

  @Override
  public String toString() {
    return origin(url);
  }
}
