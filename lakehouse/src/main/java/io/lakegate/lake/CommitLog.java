package io.lakegate.lake;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where a commit that takes several calls to catalogs is recorded first. Thread-safe. */
public interface CommitLog {
  /**
   * A commit that has yet to be finished or undone.
   *
   * @param done how many steps are surely in effect; the one being done or undone may be either way
   */
  record Entry(String id, List<CommitStep> steps, int done, boolean undoing) {}

  /** On disk when it returns, as are the other changes. */
  void add(Entry entry);

  void progress(String id, int done, boolean undoing);

  void remove(String id);

  List<Entry> all();

  /** Runs the work unless another process is at that entry, and says whether it did. */
  boolean exclusively(String id, Runnable work);

  /** For a process that has no state database, and so cannot recover from its own crash. */
  static CommitLog inMemory() {
    Map<String, Entry> entries = new ConcurrentHashMap<>();
    return new CommitLog() {
      @Override
      public void add(Entry entry) {
        entries.put(entry.id(), entry);
      }

      @Override
      public void progress(String id, int done, boolean undoing) {
        entries.computeIfPresent(id, (key, old) -> new Entry(id, old.steps(), done, undoing));
      }

      @Override
      public void remove(String id) {
        entries.remove(id);
      }

      @Override
      public List<Entry> all() {
        return List.copyOf(entries.values());
      }

      @Override
      public boolean exclusively(String id, Runnable work) {
        work.run();
        return true;
      }
    };
  }
}
