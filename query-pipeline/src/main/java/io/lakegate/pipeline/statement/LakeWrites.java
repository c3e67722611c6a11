package io.lakegate.pipeline.statement;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.Outcome;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** What the handlers that change the lake share. */
final class LakeWrites {
  private LakeWrites() {}

  static boolean commit(Execution execution, Supplier<Boolean> action) {
    return commit(execution, action, changed -> changed);
  }

  /** Tells the session of a change that has, or may have, been made. */
  static <T> T commit(Execution execution, Supplier<T> action, Predicate<T> changedTheLake) {
    try {
      T result = action.get();
      if (changedTheLake.test(result)) {
        execution.client().wrote();
      }
      return result;
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.COMMIT_STATE_UNKNOWN) {
        execution.client().wrote();
      }
      throw e;
    }
  }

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
