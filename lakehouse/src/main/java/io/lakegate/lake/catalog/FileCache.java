package io.lakegate.lake.catalog;

import static java.util.Comparator.comparingLong;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.hash.Hashing;
import com.google.common.primitives.Ints;
import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.CacheIndex.Entry;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A folder of bounded size that holds what was made from files which never change: footers, column
 * chunks, whole copies. Nothing ever waits for room in it. Thread-safe.
 *
 * <p>An entry's name is its source, its form and the checksum of its bytes. The checksum is checked
 * before the first use since the start, and whenever the file has been touched. So an entry that a
 * crash or anything else has damaged is loaded again, and none has to be forced to disk.
 */
public final class FileCache {
  private static final Logger LOG = LoggerFactory.getLogger(FileCache.class);
  private static final Pattern ENTRY = Pattern.compile("([0-9a-f]{32})-(\\w+)-([0-9a-f]{8})");

  /** A file that was being written, or a copy with no checksum, as 0.1.0 made them. */
  private static final Pattern LEFTOVER = Pattern.compile("[0-9a-f]{32}-[0-9a-f-]+(\\.partial)?");

  private static final int BUFFER_BYTES = 1 << 16;
  private static final int SHARE_OF_HEAP = 16;

  /** What a use of an entry says about its future, and what a new one may displace. */
  public enum Use {
    /** It counts towards making the entry hot. */
    QUERY,
    /** It does not count, as when a rewrite reads its files, or a plan is made. */
    BACKGROUND,
    /** By a scan that is larger than the cache, which displaces only what such scans have left. */
    PASSING
  }

  /** Writes a file's content. */
  public interface Loader {
    void load(Path target) throws IOException;
  }

  /** Stands for an original, and never for any other bytes. */
  public record Source(String digest) {
    public static Source named(String name) {
      return new Source(FileCache.digest(name));
    }
  }

  private record Parsed(Object value, int heapBytes) {}

  private final Path folder;
  private final long capacity;
  private final CacheIndex index;
  private final Cache<Entry, Parsed> parsed =
      Caffeine.newBuilder()
          .weakKeys()
          .maximumWeight(Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP)
          .weigher((Entry entry, Parsed value) -> value.heapBytes())
          .build();

  public FileCache(FileCacheConfig config) {
    folder = config.folder().toAbsolutePath().normalize();
    capacity = config.bytes();
    index = new CacheIndex(capacity);
    record Found(File file, long time) {}
    Stream.ofNullable(folder.toFile().listFiles())
        .flatMap(Stream::of)
        .map(file -> new Found(file, file.lastModified()))
        .sorted(comparingLong(Found::time))
        .forEach(found -> adopt(found.file()));
  }

  private void adopt(File file) {
    Matcher name = ENTRY.matcher(file.getName());
    if (name.matches()) {
      enter(new Entry(name.group(1), name.group(2)), file.toPath());
    } else if (LEFTOVER.matcher(file.getName()).matches()) {
      LocalFiles.deleteQuietly(file.toPath());
    }
  }

  /** Takes charge of a file that already has its entry's name. */
  private void enter(Entry entry, Path file) {
    entry.path = file;
    entry.settled.complete(true);
    if (entry.equals(index.admit(entry, file.toFile().length(), Use.BACKGROUND))) {
      index.release(entry);
    } else {
      LocalFiles.deleteQuietly(file);
    }
  }

  public Path folder() {
    return folder;
  }

  public long capacity() {
    return capacity;
  }

  /** A file that stays until this is closed, which any thread may do. */
  public final class Copy implements AutoCloseable {
    private final Path path;
    private final @Nullable Entry entry;
    private final AtomicBoolean closed = new AtomicBoolean();

    private Copy(Path path, @Nullable Entry entry) {
      this.path = path;
      this.entry = entry;
    }

    public Path path() {
      return path;
    }

    /** What the parser makes of the content, which is kept in the heap while there is room. */
    public <T> T parsed(Class<T> type, Function<Path, T> parser, ToLongFunction<T> heapBytes) {
      Parsed known = entry == null ? null : parsed.getIfPresent(entry);
      if (known != null) {
        return type.cast(known.value());
      }
      T value = parser.apply(path);
      if (entry != null) {
        parsed.put(entry, new Parsed(value, Ints.saturatedCast(heapBytes.applyAsLong(value))));
      }
      return value;
    }

    /** Says that this has all that another form of its source has, which is then dropped. */
    public void supersede(String form) {
      Entry old = entry == null ? null : index.find(entry.source, form);
      if (entry != null && old != null && !old.equals(entry)) {
        index.supersede(old, entry);
      }
    }

    @Override
    public void close() {
      if (closed.getAndSet(true)) {
        return;
      } else if (entry == null) {
        LocalFiles.deleteQuietly(path);
      } else {
        index.release(entry);
      }
    }
  }

  /** The forms in which a source is there. Someone may have emptied the folder to free the disk. */
  public List<String> forms(Source source, Predicate<String> wanted) {
    List<String> forms = new ArrayList<>();
    for (Entry entry : index.entries(source.digest())) {
      Path path = entry.path;
      if (path != null && wanted.test(entry.form)) {
        if (path.toFile().exists()) {
          forms.add(entry.form);
        } else {
          index.remove(entry);
        }
      }
    }
    return forms;
  }

  /** Null unless the entry is there, and sound. */
  public @Nullable Copy open(Source source, String form, Use use) {
    Entry entry = index.find(source.digest(), form);
    Path path = entry == null ? null : entry.path;
    if (entry == null || path == null || !index.hold(entry, use)) {
      return null;
    } else if (isSound(entry, path)) {
      return new Copy(path, entry);
    }
    index.remove(entry);
    return null;
  }

  private static boolean isSound(Entry entry, Path path) {
    try {
      Object stamp = stamp(path);
      if (!stamp.equals(entry.verified)) {
        if (!path.toString().endsWith(checksum(path))) {
          LOG.warn("{} is damaged, and is loaded again", path);
          return false;
        }
        entry.verified = stamp;
      }
      return true;
    } catch (IOException e) {
      LOG.debug("{} cannot be read, and is loaded again", path, e);
      return false;
    }
  }

  /** Unlike the time of modification, that of the last change cannot be set back. */
  private static Object stamp(Path path) throws IOException {
    return Files.readAttributes(path, "unix:size,ctime");
  }

  private static String checksum(Path path) throws IOException {
    CRC32C sum = new CRC32C();
    ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    try (FileChannel file = FileChannel.open(path)) {
      while (file.read(buffer.clear()) >= 0) {
        sum.update(buffer.flip());
      }
    }
    return HexFormat.of().toHexDigits((int) sum.getValue());
  }

  /**
   * Opens an entry, after loading it if nobody has. Null if there is no room for it.
   *
   * @param form letters, digits and underscores, 200 at most
   * @param bytes the room to set aside; the file's own size counts once it is known
   * @param stop throws once the caller should give up waiting for another's load
   */
  public @Nullable Copy load(
      Source source, String form, long bytes, Use use, Loader loader, Runnable stop) {
    while (true) {
      Copy copy = open(source, form, use);
      if (copy != null) {
        return copy;
      }
      Entry mine = new Entry(source.digest(), form);
      Entry admitted = index.admit(mine, bytes, use);
      if (admitted == null) {
        return null;
      } else if (admitted.equals(mine)) {
        return fill(mine, loader);
      }
      Waits.await(admitted.settled, stop);
    }
  }

  private Copy fill(Entry entry, Loader loader) {
    Path partial = folder.resolve(entry.source + "-" + UUID.randomUUID() + ".partial");
    try {
      Files.createDirectories(folder);
      loader.load(partial);
      index.resize(entry, Files.size(partial));
      Path path = folder.resolve(entry.source + "-" + entry.form + "-" + checksum(partial));
      entry.verified = stamp(Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE));
      entry.path = path;
      return new Copy(path, entry);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      if (entry.path == null) {
        LocalFiles.deleteQuietly(partial);
        index.release(entry);
      }
      entry.settled.complete(true);
    }
  }

  /** Loads what has found no room into a file elsewhere, which lasts until it is closed. */
  public Copy loadAside(Supplier<Path> place, Loader loader) {
    Copy copy = new Copy(place.get(), null);
    try {
      loader.load(copy.path());
      return copy;
    } catch (IOException | RuntimeException e) {
      copy.close();
      throw e instanceof IOException io ? new UncheckedIOException(io) : (RuntimeException) e;
    }
  }

  /** Keeps what the loader writes, if there is room and nothing fails. */
  public void offer(Source source, String form, long bytes, Loader loader) {
    try {
      Copy copy = load(source, form, bytes, Use.BACKGROUND, loader, () -> {});
      if (copy != null) {
        copy.close();
      }
    } catch (UncheckedIOException e) {
      LOG.warn("Could not write to the file cache: {}", e.toString());
    }
  }

  /** Runs the loads of work that must hold so many bytes at once; false if they cannot be had. */
  public boolean withRoomFor(long bytes, Runnable loads) {
    if (!index.promise(bytes)) {
      return false;
    }
    try {
      loads.run();
      return true;
    } finally {
      index.withdraw(bytes);
    }
  }

  public void drop(Source source) {
    index.entries(source.digest()).stream()
        .filter(entry -> entry.path != null)
        .forEach(index::remove);
  }

  public void dropOlderThan(Instant time) {
    for (Entry entry : index.entries()) {
      Path path = entry.path;
      if (path != null && path.toFile().lastModified() < time.toEpochMilli()) {
        index.retire(entry);
      }
    }
  }

  /** Gives a source's entries another source, unless they are in use. */
  public void rename(Source source, Source renamed) {
    for (Entry entry : index.entries(source.digest())) {
      Path path = entry.path;
      if (path != null && index.detach(entry)) {
        String name = requireNonNull(path.getFileName()).toString();
        Path target = folder.resolve(name.replace(source.digest(), renamed.digest()));
        Entry moved = new Entry(renamed.digest(), entry.form);
        try {
          boolean sound = stamp(path).equals(entry.verified);
          Files.move(path, target);
          moved.verified = sound ? stamp(target) : null;
          enter(moved, target);
        } catch (IOException e) {
          LocalFiles.deleteQuietly(path);
        }
      }
    }
  }

  /** 32 hexadecimal digits that no other text has. */
  public static String digest(String text) {
    return HexFormat.of()
        .formatHex(Hashing.sha256().hashString(text, StandardCharsets.UTF_8).asBytes(), 0, 16);
  }
}
