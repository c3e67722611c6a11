package io.lakegate.api.session;

/** One statement whose syntax is right. Immutable. */
public interface ParsedStatement {
  /** The statement's own part of the client's text. */
  String sql();
}
