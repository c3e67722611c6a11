package io.lakegate.api.session;

/** Where a session stands between {@code BEGIN} and its end. */
public enum TransactionState {
  IDLE,
  ACTIVE,
  FAILED
}
