package io.lakegate.lake.catalog;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.Hashing;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.lake.cache.FileCacheConfig;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Pattern;

/**
 * A folder of bounded size that holds copies of files which never change. The least recently used
 * make room for new ones, but never one that a {@link Lease} holds.
 */
public final class FileCache {
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static final long POLL_MILLIS = 50;
  private static final String PARTIAL = ".partial";
  private static final Pattern OURS = Pattern.compile("[0-9a-f]{32}-[0-9a-f]{32}(\\.partial)?");

  /** Writes a file's content. */
  public interface Loader {
    void load(Path target) throws IOException;
  }

  /**
   * A file that is wanted.
   *
   * @param source names the original, and never any other bytes
   * @param form tells apart the copies of one original
   * @param bytes the room to set aside; the copy's own size counts once it is known
   */
  public record Request(String source, String form, long bytes, Loader loader) {}

  private static final class Entry {
    private final String name;
    private long bytes;
    private int holders;
    private volatile boolean ready;

    Entry(String name, long bytes) {
      this.name = name;
      this.bytes = bytes;
    }
  }

  private final Path folder;
  private final long capacity;
  private final NavigableMap<String, Entry> entries = new ConcurrentSkipListMap<>();

  /** The entries that nobody holds, least recently used first. */
  private final Set<Entry> idle = new LinkedHashSet<>();

  private long used;
  private long held;

  public FileCache(FileCacheConfig config) {
    folder = config.folder().toAbsolutePath().normalize();
    capacity = config.bytes();
    if (Files.isDirectory(folder)) {
      adopt();
    }
  }

  private synchronized void adopt() {
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(
            folder, file -> OURS.matcher(file.getFileName().toString()).matches())) {
      for (Path file : files) {
        Entry entry = new Entry(file.getFileName().toString(), Files.size(file));
        if (entry.name.endsWith(PARTIAL)) {
          LocalFiles.deleteQuietly(file);
        } else {
          entry.ready = true;
          entries.put(entry.name, entry);
          idle.add(entry);
          used += entry.bytes;
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    evict();
  }

  public Path folder() {
    return folder;
  }

  public long capacity() {
    return capacity;
  }

  /** Whether there is a copy of the original, in any form. */
  public boolean holds(String source) {
    String prefix = digest(source);
    Map.Entry<String, Entry> first = entries.ceilingEntry(prefix);
    return first != null && first.getKey().startsWith(prefix) && first.getValue().ready;
  }

  /** Gives the copies of an original another source, unless they are in use. */
  public synchronized void rename(String source, String renamed) {
    String prefix = digest(source);
    for (Entry entry : List.copyOf(entries.subMap(prefix, prefix + Character.MAX_VALUE).values())) {
      Entry moved = new Entry(digest(renamed) + entry.name.substring(prefix.length()), entry.bytes);
      if (entry.holders == 0
          && !entries.containsKey(moved.name)
          && folder.resolve(entry.name).toFile().renameTo(folder.resolve(moved.name).toFile())) {
        moved.ready = true;
        entries.remove(entry.name);
        idle.remove(entry);
        entries.put(moved.name, moved);
        idle.add(moved);
      }
    }
  }

  /** What to tell the client of a statement whose files cannot fit. */
  public static String overflow(long needed, long capacity) {
    return String.format(
        Locale.ROOT,
        "the statement needs %,d bytes of files in the file cache, which holds %,d;"
            + " filter on a partition or sort column, or raise file-cache.size",
        needed,
        capacity);
  }

  public Lease lease() {
    return new Lease();
  }

  /** The files that one piece of work reads. For one thread. */
  public final class Lease implements AutoCloseable {
    private final Set<Entry> mine = new LinkedHashSet<>();

    private Lease() {}

    /**
     * Loads what is missing, and returns the paths in order. They last until the lease is closed.
     *
     * @param stop throws once the caller should give up
     */
    public List<Path> get(List<Request> requests, Runnable stop) {
      Map<String, Request> wanted = new LinkedHashMap<>();
      List<Path> paths = new ArrayList<>();
      for (Request request : requests) {
        String name = digest(request.source()) + "-" + digest(request.form());
        wanted.put(name, request);
        paths.add(folder.resolve(name));
      }
      Parallel.forEach(
          reserve(mine, wanted, stop).stream().filter(entry -> !isOnDisk(entry)).toList(),
          stop,
          entry -> fill(entry, requireNonNull(wanted.get(entry.name)).loader()));
      return paths;
    }

    @Override
    public void close() {
      mine.forEach(FileCache.this::release);
      mine.clear();
    }
  }

  /** Takes all of the files or none, waiting while other work holds the room. */
  private synchronized List<Entry> reserve(
      Set<Entry> mine, Map<String, Request> wanted, Runnable stop) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    while (!fits(mine, wanted)) {
      stop.run();
      if (System.nanoTime() - deadline > 0) {
        throw new GatewayException(
                ErrorCode.DISK_FULL,
                "the file cache is full of files that other statements are reading")
            .withHint("Run the statement again, or raise file-cache.size.");
      }
      try {
        wait(POLL_MILLIS);
      } catch (InterruptedException e) {
        throw Waits.interrupted(e);
      }
    }
    List<Entry> reserved = new ArrayList<>();
    wanted.forEach(
        (name, request) -> {
          Entry entry = entries.get(name);
          if (entry == null) {
            entry = new Entry(name, request.bytes());
            entries.put(name, entry);
            used += entry.bytes;
          }
          if (mine.add(entry)) {
            hold(entry);
          }
          reserved.add(entry);
        });
    evict();
    return reserved;
  }

  private boolean fits(Set<Entry> mine, Map<String, Request> wanted) {
    long needed = mine.stream().mapToLong(entry -> entry.bytes).sum();
    long more = 0;
    for (Map.Entry<String, Request> request : wanted.entrySet()) {
      Entry entry = entries.get(request.getKey());
      long bytes = entry == null ? request.getValue().bytes() : entry.bytes;
      needed += entry != null && mine.contains(entry) ? 0 : bytes;
      more += entry != null && entry.holders > 0 ? 0 : bytes;
    }
    if (needed > capacity) {
      throw new GatewayException(ErrorCode.LIMIT_EXCEEDED, overflow(needed, capacity));
    }
    return more == 0 || held + more <= capacity;
  }

  /** Someone may have emptied the folder to free the disk. */
  private boolean isOnDisk(Entry entry) {
    return entry.ready && Files.exists(folder.resolve(entry.name));
  }

  private void fill(Entry entry, Loader loader) {
    // The lease may be closed while this runs.
    if (!holdIfPresent(entry)) {
      return;
    }
    try {
      synchronized (entry) {
        if (!isOnDisk(entry)) {
          loaded(entry, load(entry.name, loader));
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      release(entry);
    }
  }

  /** A file gets its name only once it is whole and durable, so a crash leaves no damaged copy. */
  private long load(String name, Loader loader) throws IOException {
    Path partial = Files.createDirectories(folder).resolve(name + PARTIAL);
    try {
      loader.load(partial);
      try (FileChannel channel = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        channel.force(false);
      }
      return Files.size(Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE));
    } finally {
      LocalFiles.deleteQuietly(partial);
    }
  }

  private synchronized void loaded(Entry entry, long bytes) {
    used += bytes - entry.bytes;
    held += bytes - entry.bytes;
    entry.bytes = bytes;
    entry.ready = true;
    evict();
  }

  private synchronized boolean holdIfPresent(Entry entry) {
    if (entry.holders == 0) {
      return false;
    }
    hold(entry);
    return true;
  }

  private void hold(Entry entry) {
    if (entry.holders++ == 0) {
      idle.remove(entry);
      held += entry.bytes;
    }
  }

  private synchronized void release(Entry entry) {
    if (--entry.holders == 0) {
      held -= entry.bytes;
      if (entry.ready) {
        idle.add(entry);
      } else {
        remove(entry);
      }
      evict();
      notifyAll();
    }
  }

  private void evict() {
    for (Iterator<Entry> oldest = idle.iterator(); used > capacity && oldest.hasNext(); ) {
      remove(oldest.next());
      oldest.remove();
    }
  }

  private void remove(Entry entry) {
    entries.remove(entry.name);
    used -= entry.bytes;
    LocalFiles.deleteQuietly(folder.resolve(entry.name));
  }

  private static String digest(String text) {
    return HexFormat.of()
        .formatHex(Hashing.sha256().hashString(text, StandardCharsets.UTF_8).asBytes(), 0, 16);
  }
}
