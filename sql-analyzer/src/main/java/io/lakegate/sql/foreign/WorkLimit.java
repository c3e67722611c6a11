package io.lakegate.sql.foreign;

/** Bounds the work on one statement, which nested {@code WITH} queries would otherwise multiply. */
final class WorkLimit {
  private long left = 20_000_000;

  void spend(long steps) {
    left -= steps;
    if (left < 0) {
      throw tooComplex();
    }
  }

  static UnreadableSql tooComplex() {
    return new UnreadableSql("it is too complex");
  }
}
