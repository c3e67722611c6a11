package io.lakegate.pipeline.statement;

import io.lakegate.api.session.Outcome;
import java.util.List;
import java.util.OptionalLong;

/** What the handlers that change the lake share. */
final class LakeWrites {
  private LakeWrites() {}

  static Outcome.Done done(String command, boolean acted, String otherwise) {
    return new Outcome.Done(command, OptionalLong.empty(), acted ? List.of() : List.of(otherwise));
  }

  static String exists(String kind, String name) {
    return kind + " \"" + name + "\" already exists, skipping";
  }

  static String missing(String kind, String name) {
    return kind + " \"" + name + "\" does not exist, skipping";
  }
}
