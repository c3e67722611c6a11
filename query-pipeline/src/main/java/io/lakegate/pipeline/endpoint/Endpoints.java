package io.lakegate.pipeline.endpoint;

import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The endpoints as they are configured now. A statement keeps the one that it began with. */
public final class Endpoints {
  private Map<String, Endpoint> byName = Map.of();

  public synchronized Map<String, Endpoint> byName() {
    return byName;
  }

  /**
   * Replaces them all.
   *
   * @param together a change that nobody may see with the old endpoints, nor miss with the new: a
   *     user must never be in without their guards
   */
  public synchronized void replace(List<Endpoint> endpoints, Runnable together) {
    together.run();
    byName = endpoints.stream().collect(Collectors.toUnmodifiableMap(Endpoint::name, each -> each));
  }
}
