package io.lakegate.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A page of the manual that ends in a table which a test computes. */
final class ReferencePage {
  private ReferencePage() {}

  static void assertEndsWith(Path page, String tableHead, String rows) throws IOException {
    String text = Files.readString(page);
    String current = text.substring(0, text.indexOf(tableHead)) + tableHead + rows;
    if (Boolean.getBoolean("lakegate.record")) {
      Files.writeString(page, current);
    }
    assertThat(Files.readString(page))
        .as("run this test with -Dlakegate.record to update the page")
        .isEqualTo(current);
  }
}
