package io.lakegate.pipeline;

import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.Weights;

/** Text in an engine's own dialect, which the gateway does not parse. */
public record NativeStatement(String sql) implements ParsedStatement {
  /** Engines take no closing semicolon. */
  static NativeStatement of(String text) {
    String sql = text.stripTrailing();
    return new NativeStatement(sql.endsWith(";") ? sql.substring(0, sql.length() - 1) : sql);
  }

  @Override
  public long weight() {
    return Weights.ofText(sql);
  }
}
