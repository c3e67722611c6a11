package io.lakegate.lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.lake.cache.FileCacheConfig;
import io.lakegate.lake.catalog.FileCache.Copy;
import io.lakegate.lake.catalog.FileCache.Source;
import io.lakegate.lake.catalog.FileCache.Use;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
  private static final int BYTES = 100;
  private static final String FORM = "whole";

  @TempDir private Path folder;
  private final List<String> loaded = new CopyOnWriteArrayList<>();

  private FileCache cache(int files) {
    return new FileCache(new FileCacheConfig(folder, (long) files * BYTES));
  }

  private static String content(String name) {
    return name.repeat(BYTES).substring(0, BYTES);
  }

  private Copy load(FileCache cache, String name, Use use) {
    return cache.load(
        Source.named(name),
        FORM,
        BYTES,
        use,
        target -> {
          loaded.add(name);
          Files.writeString(target, content(name));
        },
        () -> {});
  }

  private void read(FileCache cache, Use use, String... names) {
    for (String name : names) {
      try (Copy copy = load(cache, name, use)) {
        if (copy != null) {
          assertThat(copy.path()).hasContent(content(name));
        }
      }
      assertThat(Stream.of(folder.toFile().listFiles()).mapToLong(File::length).sum())
          .isLessThanOrEqualTo(cache.capacity());
    }
  }

  private static String[] many(String prefix) {
    return IntStream.range(0, 20).mapToObj(i -> prefix + i).toArray(String[]::new);
  }

  @Test
  void whatWasReadTwiceOutlastsAnyAmountThatIsReadOnce() {
    FileCache cache = cache(4);
    read(cache, Use.QUERY, "a", "b", "a", "b");
    read(cache, Use.QUERY, many("once"));
    read(cache, Use.BACKGROUND, "x", "x", "y", "y", "z", "z");
    loaded.clear();

    read(cache, Use.QUERY, "a", "b");
    assertThat(loaded).isEmpty();
  }

  @Test
  void aNewHotSetTakesThePlaceOfTheOld() {
    FileCache cache = cache(4);
    read(cache, Use.QUERY, "a", "b", "c", "a", "b", "c");
    read(cache, Use.QUERY, "d", "d", "e", "e", "f", "f");
    loaded.clear();

    read(cache, Use.QUERY, "d", "e", "f");
    assertThat(loaded).isEmpty();
  }

  @Test
  void aScanLargerThanTheCacheDisplacesNothingAndKeepsItsStart() {
    FileCache cache = cache(4);
    read(cache, Use.QUERY, "a");
    read(cache, Use.PASSING, many("large"));
    loaded.clear();

    read(cache, Use.PASSING, "large0", "large1");
    read(cache, Use.QUERY, "b", "c", "d", "a");
    assertThat(loaded).containsExactly("b", "c", "d");
    assertThat(load(cache, "large0", Use.PASSING)).isNull();
  }

  @Test
  void whatIsHeldStaysAndNobodyWaitsForItsRoom() {
    FileCache cache = cache(1);
    try (Copy held = load(cache, "a", Use.QUERY)) {
      assertThat(load(cache, "b", Use.QUERY)).isNull();
      assertThat(cache.withRoomFor(1, () -> {})).isFalse();
      assertThat(held.path()).hasContent(content("a"));
    }
    assertThat(cache.withRoomFor(BYTES, () -> assertThat(cache.withRoomFor(1, () -> {})).isFalse()))
        .isTrue();
  }

  @Test
  void oldEntriesCanBeDroppedAndOneInUseGoesAfterwards() {
    FileCache cache = cache(4);
    read(cache, Use.QUERY, "a", "a");
    cache.dropOlderThan(Instant.EPOCH);
    Copy held = load(cache, "b", Use.QUERY);
    assertThat(cache.folder().toFile().list()).hasSize(2);

    cache.dropOlderThan(Instant.now().plusSeconds(60));
    assertThat(cache.folder().toFile().listFiles()).containsExactly(held.path().toFile());
    held.close();
    assertThat(cache.folder()).isEmptyDirectory();
  }

  @Test
  void aRestartKeepsSoundEntriesAndNoOthers() throws IOException {
    FileCache before = cache(4);
    read(before, Use.QUERY, "sound");
    Files.write(pathOf(before, "zeros"), new byte[BYTES]);
    Files.writeString(pathOf(before, "short"), "short");
    Path partial = Files.createFile(folder.resolve("0".repeat(32) + "-12ab-34.partial"));
    Path unchecked = Files.createFile(folder.resolve("0".repeat(32) + "-" + "1".repeat(32)));
    Path foreign = Files.createFile(folder.resolve("notes.txt"));
    loaded.clear();

    read(cache(4), Use.QUERY, "sound", "zeros", "short");
    assertThat(loaded).containsExactly("zeros", "short");
    assertThat(List.of(partial, unchecked)).noneMatch(Files::exists);
    assertThat(foreign).exists();
  }

  private Path pathOf(FileCache cache, String name) {
    try (Copy copy = load(cache, name, Use.QUERY)) {
      return copy.path();
    }
  }

  @Test
  void anEntryThatIsChangedOrDeletedWhileRunningIsLoadedAgain() throws IOException {
    FileCache cache = cache(4);
    Path changed = pathOf(cache, "a");
    FileTime modified = Files.getLastModifiedTime(changed);
    Object stamp = Files.getAttribute(changed, "unix:ctime");
    // The file system's clock is coarse.
    Awaitility.await()
        .until(
            () -> {
              Files.setLastModifiedTime(Files.writeString(changed, content("z")), modified);
              return !Files.getAttribute(changed, "unix:ctime").equals(stamp);
            });
    Files.delete(pathOf(cache, "b"));
    assertThat(cache.forms(Source.named("b"), form -> true)).isEmpty();

    read(cache, Use.QUERY, "a", "b");
    assertThat(loaded).containsExactly("a", "b", "a", "b");
  }

  @Test
  void readersOfOneEntryShareItsLoadButNotItsFailure() {
    FileCache cache = cache(1);
    CompletableFuture<Boolean> waiting = new CompletableFuture<>();
    CompletableFuture<Copy> second = new CompletableFuture<>();
    FileCache.Loader torn =
        target -> {
          Files.writeString(target, "half");
          second.completeAsync(
              () ->
                  cache.load(
                      Source.named("a"),
                      FORM,
                      BYTES,
                      Use.QUERY,
                      again -> Files.writeString(again, content("a")),
                      () -> waiting.complete(true)),
              Waits::start);
          waiting.join();
          throw new IOException("cut");
        };

    assertThatThrownBy(() -> cache.load(Source.named("a"), FORM, BYTES, Use.QUERY, torn, () -> {}))
        .isInstanceOf(UncheckedIOException.class);
    assertThat(second.join().path()).hasContent(content("a"));
    assertThat(folder.toFile().list()).hasSize(1);
  }

  @Test
  void aRenamedEntryServesOnlyItsNewSource() {
    FileCache cache = cache(4);
    read(cache, Use.BACKGROUND, "a");
    cache.rename(Source.named("a"), Source.named("b"));

    assertThat(cache.open(Source.named("a"), FORM, Use.QUERY)).isNull();
    assertThat(cache(4).open(Source.named("b"), FORM, Use.QUERY).path()).hasContent(content("a"));
  }
}
