package io.lakegate.server.config;

/** A configuration that cannot be used. The message gives the place and the remedy. */
public final class ConfigException extends RuntimeException {
  public ConfigException(String message) {
    super(message);
  }
}
