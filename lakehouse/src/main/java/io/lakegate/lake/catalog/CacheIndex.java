package io.lakegate.lake.catalog;

import static java.util.Comparator.comparingLong;

import io.lakegate.lake.catalog.FileCache.Use;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What the {@link FileCache} holds, and what goes to make room. An entry that queries have read
 * twice is hot, and yields only to other hot ones, once they fill three quarters of the cache. So
 * what is read once, however much, displaces only its like. Thread-safe.
 */
final class CacheIndex {
  private static final double HOT_SHARE = 0.75;

  /** One file of the folder. Its fields are the index's to change. */
  static final class Entry {
    final String source;
    final String form;

    /** Completes when the file is there, or never will be. */
    final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    volatile @Nullable Path path;

    /** The file's size and time of change when its checksum was last found right. */
    volatile @Nullable Object verified;

    private long bytes;
    private long turn;
    private int holders;
    private int reads;
    private boolean passing;
    private boolean superseded;
    private boolean gone;

    Entry(String source, String form) {
      this.source = source;
      this.form = form;
    }
  }

  private final long capacity;
  private final Map<String, Map<String, Entry>> bySource = new HashMap<>();

  /** The entries that nobody holds, each kind with the least recently used first. */
  private final NavigableSet<Entry> passing = new TreeSet<>(comparingLong(entry -> entry.turn));

  private final Set<Entry> cold = new LinkedHashSet<>();
  private final Set<Entry> hot = new LinkedHashSet<>();

  private long turns;
  private long used;
  private long passingBytes;
  private long coldBytes;
  private long hotBytes;
  private long promised;

  CacheIndex(long capacity) {
    this.capacity = capacity;
  }

  synchronized List<Entry> entries() {
    return bySource.values().stream().flatMap(forms -> forms.values().stream()).toList();
  }

  synchronized List<Entry> entries(String source) {
    return new ArrayList<>(bySource.getOrDefault(source, Map.of()).values());
  }

  synchronized @Nullable Entry find(String source, String form) {
    return bySource.getOrDefault(source, Map.of()).get(form);
  }

  /** False if the entry has left the cache. */
  synchronized boolean hold(Entry entry, Use use) {
    if (!entry.gone) {
      leaveQueue(entry);
      entry.holders++;
      count(entry, use);
    }
    return !entry.gone;
  }

  private static void count(Entry entry, Use use) {
    entry.passing &= use != Use.QUERY;
    entry.reads = Math.min(2, entry.reads + (use == Use.QUERY ? 1 : 0));
  }

  /**
   * Makes room for a new entry, and holds it. Returns the entry that has its name instead, without
   * holding that, or null if there is no room.
   */
  synchronized @Nullable Entry admit(Entry entry, long bytes, Use use) {
    Entry present = find(entry.source, entry.form);
    if (present != null) {
      return present;
    } else if (bytes > capacity - used + passingBytes + (use == Use.PASSING ? 0 : coldBytes)) {
      return null;
    }
    bySource.computeIfAbsent(entry.source, source -> new HashMap<>(2)).put(entry.form, entry);
    entry.holders = 1;
    entry.passing = use == Use.PASSING;
    count(entry, use);
    resize(entry, bytes);
    return entry;
  }

  /** For an entry that is held. */
  synchronized void resize(Entry entry, long bytes) {
    used += bytes - entry.bytes;
    entry.bytes = bytes;
    evict();
  }

  /** Whether so much can be held beside all that is held, hot or promised. If so it is promised. */
  synchronized boolean promise(long bytes) {
    boolean fits = bytes <= capacity - used + passingBytes + coldBytes - promised;
    promised += fits ? bytes : 0;
    return fits;
  }

  synchronized void withdraw(long bytes) {
    promised -= bytes;
  }

  synchronized void release(Entry entry) {
    if (--entry.holders > 0 || entry.gone) {
      return;
    } else if (entry.superseded || entry.path == null) {
      remove(entry);
      return;
    }
    enqueue(entry);
    for (Iterator<Entry> oldest = hot.iterator(); hotBytes > HOT_SHARE * capacity; ) {
      Entry cooled = oldest.next();
      oldest.remove();
      hotBytes -= cooled.bytes;
      cooled.reads = 1;
      enqueue(cooled);
    }
    evict();
  }

  /** Removes an entry once nobody holds it. Its successor, which is held, is as hot as it was. */
  synchronized void supersede(Entry entry, Entry successor) {
    successor.reads = Math.max(successor.reads, entry.reads);
    retire(entry);
  }

  /** Removes an entry once nobody holds it. */
  synchronized void retire(Entry entry) {
    entry.superseded = true;
    if (entry.holders == 0) {
      remove(entry);
    }
  }

  /** Forgets an entry that nobody holds, and leaves its file to the caller. */
  synchronized boolean detach(Entry entry) {
    return entry.holders == 0 && forget(entry);
  }

  /** Deletes an entry's file at once, whoever holds it. */
  synchronized void remove(Entry entry) {
    Path path = entry.path;
    if (forget(entry) && path != null) {
      LocalFiles.deleteQuietly(path);
    }
  }

  private boolean forget(Entry entry) {
    if (entry.gone) {
      return false;
    }
    leaveQueue(entry);
    entry.gone = true;
    used -= entry.bytes;
    bySource.computeIfPresent(
        entry.source,
        (source, forms) -> {
          forms.remove(entry.form);
          return forms.isEmpty() ? null : forms;
        });
    return true;
  }

  private void enqueue(Entry entry) {
    if (entry.passing) {
      entry.turn = ++turns;
      passing.add(entry);
      passingBytes += entry.bytes;
    } else if (entry.reads < 2) {
      cold.add(entry);
      coldBytes += entry.bytes;
    } else {
      hot.add(entry);
      hotBytes += entry.bytes;
    }
  }

  private void leaveQueue(Entry entry) {
    if (entry.holders > 0) {
      return;
    } else if (entry.passing) {
      passingBytes -= passing.remove(entry) ? entry.bytes : 0;
    } else {
      coldBytes -= cold.remove(entry) ? entry.bytes : 0;
      hotBytes -= hot.remove(entry) ? entry.bytes : 0;
    }
  }

  /** A scan that cannot fit recycles its newest entries, so its start stays for the next one. */
  private void evict() {
    while (used > capacity && !(passing.isEmpty() && cold.isEmpty())) {
      remove(passing.isEmpty() ? cold.iterator().next() : passing.last());
    }
  }
}
