package io.lakegate.engine.remote;

import java.time.InstantSource;

/** The validated configuration of one engine behind a JDBC driver. */
public interface RemoteConfig {
  RemoteSettings settings();

  /** For {@link RemoteEngine}. Makes no network call. */
  Connector connector(InstantSource clock);
}
