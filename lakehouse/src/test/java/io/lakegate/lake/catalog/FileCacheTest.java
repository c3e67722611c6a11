package io.lakegate.lake.catalog;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.lake.cache.FileCacheConfig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileCacheTest {
  private static final Runnable GO_ON = () -> {};
  private final List<String> loads = new CopyOnWriteArrayList<>();
  @TempDir private Path folder;

  private FileCache cache(long bytes) {
    return new FileCache(new FileCacheConfig(folder, bytes));
  }

  /** Files of ten bytes each. */
  private List<FileCache.Request> files(String... names) {
    return Stream.of(names)
        .map(
            name ->
                new FileCache.Request(
                    name,
                    "",
                    10,
                    target -> {
                      loads.add(name);
                      Files.writeString(target, name.repeat(10));
                    }))
        .toList();
  }

  private void touch(FileCache cache, String... names) {
    try (FileCache.Lease lease = cache.lease()) {
      assertThat(lease.get(files(names), GO_ON).get(0)).hasContent(names[0].repeat(10));
    }
  }

  @Test
  void evictsTheLeastRecentlyUsedButNothingInUse() {
    FileCache cache = cache(30);
    try (FileCache.Lease slow = cache.lease()) {
      Path held = slow.get(files("a"), GO_ON).get(0);
      Stream.of("b", "c", "b", "d").forEach(name -> touch(cache, name));

      assertThat(held).hasContent("aaaaaaaaaa");
      assertThat(Stream.of("a", "b", "c", "d").filter(cache::holds)).containsExactly("a", "b", "d");
      assertThat(folder.toFile().list()).hasSize(3);
      assertFails(
          ErrorCode.LIMIT_EXCEEDED,
          "needs 40 bytes",
          () -> slow.get(files("a", "x", "y", "z"), GO_ON));
    }
    assertThat(loads).containsExactly("a", "b", "c", "d");
  }

  @Test
  void waitsForRoomAndCanBeCancelled() throws Exception {
    FileCache cache = cache(20);
    FileCache.Lease first = cache.lease();
    first.get(files("a", "b"), GO_ON);
    Cancellation cancelled = new Cancellation();
    cancelled.cancel("enough");
    assertFails(
        ErrorCode.QUERY_CANCELED,
        "enough",
        () -> cache.lease().get(files("c"), cancelled::throwIfCancelled));

    CountDownLatch waiting = new CountDownLatch(1);
    var second =
        CompletableFuture.supplyAsync(() -> cache.lease().get(files("c"), waiting::countDown));
    waiting.await();
    assertThat(loads).doesNotContain("c");
    first.close();
    assertThat(second.get().get(0)).hasContent("cccccccccc");
  }

  @Test
  void aFailedLoadLeavesNothingAndIsTriedAgain() {
    FileCache cache = cache(10);
    try (FileCache.Lease lease = cache.lease()) {
      FileCache.Request torn =
          new FileCache.Request(
              "a",
              "",
              10,
              target -> {
                Files.writeString(target, "aa");
                throw new IOException("reset");
              });
      assertThatThrownBy(() -> lease.get(List.of(torn), GO_ON)).hasMessageContaining("reset");
    }

    assertThat(folder).isEmptyDirectory();
    touch(cache, "a");
  }

  @Test
  void outlivesARestartAndAnEmptiedFolderAndTouchesNoOtherFile() throws IOException {
    Path foreign =
        Files.writeString(folder.resolve("notes.txt"), "not the cache's own, and longer than it");
    touch(cache(20), "a");
    FileCache restarted = cache(20);
    Files.delete(restarted.lease().get(files("a"), GO_ON).get(0));
    assertThat(loads).containsExactly("a");

    touch(restarted, "a");
    assertThat(cache(0).holds("a")).isFalse();
    assertThat(folder.toFile().list()).containsExactly(foreign.getFileName().toString());
  }

  @Test
  void manyReadersAlwaysFindTheirFiles() {
    FileCache cache = cache(40);
    Random random = new Random(1);
    List<String> names = random.ints(200, 'a', 'i').mapToObj(Character::toString).toList();

    Parallel.forEach(names, GO_ON, name -> touch(cache, name, "z"));

    assertThat(folder.toFile().list()).hasSizeLessThanOrEqualTo(4);
  }
}
