package io.lakegate.server.console;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a file on the class path: one of ours, or under {@code lib/NAME/} one of a WebJar. */
final class ConsoleFiles {
  /** No part starts with a dot, so no path can climb to the class path's other resources. */
  private static final Pattern PATH =
      Pattern.compile("(?:lib/([a-z]+)/)?((?:\\w[\\w.-]*/){0,8}\\w[\\w.-]*\\.(?:html|js|css|svg))");

  private ConsoleFiles() {}

  static Optional<byte[]> read(String path) {
    Matcher parts = PATH.matcher(path);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String library = parts.group(1);
    Optional<String> folder = library == null ? Optional.of("web/") : folderOf(library);
    return folder.flatMap(found -> resource(found + parts.group(2)));
  }

  /** The pom alone names a library's version. */
  private static Optional<String> folderOf(String library) {
    String description = "/META-INF/maven/org.webjars.npm/" + library + "/pom.properties";
    try (InputStream in = ConsoleFiles.class.getResourceAsStream(description)) {
      if (in == null) {
        return Optional.empty();
      }
      Properties pom = new Properties();
      pom.load(in);
      return Optional.of(
          "/META-INF/resources/webjars/%s/%s/".formatted(library, pom.getProperty("version")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Optional<byte[]> resource(String name) {
    try (InputStream in = ConsoleFiles.class.getResourceAsStream(name)) {
      return in == null ? Optional.empty() : Optional.of(in.readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
