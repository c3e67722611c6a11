package io.lakegate.sql.foreign;

/** Text from which nothing can be learned. The message quotes none of it. */
public final class UnreadableSql extends RuntimeException {
  UnreadableSql(String reason) {
    super(reason, null, false, false);
  }
}
