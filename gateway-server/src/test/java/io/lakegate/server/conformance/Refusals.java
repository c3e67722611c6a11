package io.lakegate.server.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Holds an engine to the statements that it is known to refuse, which {@code refused/NAME.sql}
 * lists. {@code -Dlakegate.record-refusals} writes those lists anew.
 */
public final class Refusals {
  private Refusals() {}

  public static void assertExactly(String name, List<String> refused) throws IOException {
    assertThat(oneLineEach(refused)).containsExactlyElementsOf(known(name, refused));
  }

  /**
   * For a sample of statements. A refusal can depend on the order in which an engine meets rows.
   *
   * @param properties those that choose other statements, of which there is no list
   */
  static void assertAmong(String name, List<String> refused, String... properties)
      throws IOException {
    if (Stream.of(properties).anyMatch(property -> System.getProperty(property) != null)) {
      refused.forEach(sql -> System.out.println("Refused: " + sql));
      return;
    }
    assertThat(oneLineEach(refused)).isSubsetOf(known(name, refused));
  }

  private static List<String> known(String name, List<String> refused) throws IOException {
    Path list = Path.of("src/test/resources/conformance/refused", name + ".sql");
    if (Boolean.getBoolean("lakegate.record-refusals")) {
      Files.createDirectories(list.getParent());
      Files.write(list, oneLineEach(refused));
    }
    return Files.readAllLines(list);
  }

  private static List<String> oneLineEach(List<String> statements) {
    return statements.stream().map(sql -> sql.replaceAll("\\R", " ")).toList();
  }
}
