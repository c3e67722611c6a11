package io.lakegate.server.cli;

/** Ends a command with one line and exit code 1. */
final class CommandFailure extends RuntimeException {
  CommandFailure(String message) {
    super(message);
  }
}
