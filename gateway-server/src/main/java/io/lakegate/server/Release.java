package io.lakegate.server;

import java.util.Objects;

/** Which Lakegate this is. */
public final class Release {
  /** From the jar's manifest, which classes run straight from a build folder do not have. */
  public static final String VERSION =
      Objects.requireNonNullElse(
          Release.class.getPackage().getImplementationVersion(), "development");

  private Release() {}
}
