package io.lakegate.server.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.lakegate.server.StartupException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A whole run of the demo is part of {@code .ci/run}. */
class DemoTest {
  private final PrintWriter out = new PrintWriter(new StringWriter());

  @TempDir Path folder;

  @Test
  void staysOutOfAFolderThatItDidNotMake() throws IOException {
    Path own = Files.writeString(folder.resolve("state.db"), "mine");

    assertThatThrownBy(() -> new Demo(folder, null, out))
        .isInstanceOf(StartupException.class)
        .hasMessageContaining("files that the demo did not make");
    assertThat(folder.toFile().list()).containsExactly("state.db");
    assertThat(own).hasContent("mine");
  }

  @Test
  void keepsALakeOfAnotherScale() {
    new DemoDirectory(folder).finish(0.01);

    assertThatThrownBy(() -> new Demo(folder, 1.0, out)).hasMessageContaining("scale 0.01");
  }
}
