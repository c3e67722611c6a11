package io.lakegate.api.query;

/** What a statement does, as guards and routing rules see it. */
public enum StatementKind {
  SELECT,
  INSERT,
  UPDATE,
  DELETE,
  MERGE,
  DDL,
  /** A maintenance procedure. */
  CALL,
  /** Settings, transaction control and the like, which touch no table. */
  SESSION;

  public boolean writes() {
    return this != SELECT && this != SESSION;
  }
}
