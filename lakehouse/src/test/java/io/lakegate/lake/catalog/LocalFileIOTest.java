package io.lakegate.lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalFileIOTest {
  @Test
  void listsOneFolderAsItWasSpeltAndFollowsNoLink(@TempDir Path root) throws IOException {
    Path file =
        Files.writeString(Files.createDirectories(root.resolve("t/a b%20")).resolve("f"), "abc");
    Files.setLastModifiedTime(file, FileTime.fromMillis(5000));
    Files.createFile(Files.createDirectory(root.resolve("t2")).resolve("sibling"));
    Files.createSymbolicLink(root.resolve("t/link"), root.resolve("t2"));

    for (String prefix : List.of(root + "/t", "file:" + root + "/t", "file://" + root + "/t")) {
      assertThat(new LocalFileIO().listPrefix(prefix))
          .extracting(
              found -> found.location() + " " + found.size() + " " + found.createdAtMillis())
          .containsExactly(prefix + "/a b%20/f 3 5000");
    }
    assertThat(new LocalFileIO().listPrefix(root + "/none/")).isEmpty();
  }
}
