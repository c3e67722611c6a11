package io.lakegate.server.cli;

import java.io.PrintWriter;

/** One line that is redrawn on a terminal. Elsewhere it prints a line for each new step. */
final class ProgressBar implements AutoCloseable {
  private static final int WIDTH = 24;
  private static final int MAX_STEP = 46;
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter out;
  private final boolean terminal;
  private String shown = "";

  ProgressBar(PrintWriter out, boolean terminal) {
    this.out = out;
    this.terminal = terminal;
  }

  /** The fraction is from 0 to 1. */
  void show(double fraction, String step) {
    double done = Math.max(0, Math.min(1, fraction));
    String text = TextTable.printable(step);
    if (terminal) {
      int filled = (int) (done * WIDTH);
      out.printf(
          "%s[%s%s] %3d%% %." + MAX_STEP + "s",
          CLEAR_LINE,
          "#".repeat(filled),
          "-".repeat(WIDTH - filled),
          (int) (done * 100),
          text);
    } else if (!text.equals(shown)) {
      out.printf("%3d%% %s%n", (int) (done * 100), text);
    }
    shown = text;
    out.flush();
  }

  @Override
  public void close() {
    if (terminal) {
      out.print(CLEAR_LINE);
      out.flush();
    }
  }
}
