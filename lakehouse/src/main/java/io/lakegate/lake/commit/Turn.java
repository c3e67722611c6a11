package io.lakegate.lake.commit;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Runs a commit while this process's other commits to the table wait. */
public interface Turn {
  void run(Runnable commit);

  default <T> T call(Supplier<T> commit) {
    List<T> result = new ArrayList<>();
    run(() -> result.add(commit.get()));
    return result.get(0);
  }
}
