package io.lakegate.loadtest;

/** Prints a ratio beside its target, and tells whether that is met. */
final class Target {
  private Target() {}

  static boolean atMost(double target, double ratio, String what) {
    return report(ratio <= target, "at most", target, ratio, what);
  }

  static boolean atLeast(double target, double ratio, String what) {
    return report(ratio >= target, "at least", target, ratio, what);
  }

  private static boolean report(
      boolean met, String bound, double target, double ratio, String what) {
    System.out.printf(
        "%s: %.2fx; target of %s %.2fx: %s%n", what, ratio, bound, target, met ? "met" : "MISSED");
    return met;
  }
}
