package io.lakegate.server.config;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.lakegate.agent.config.Setting;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a reader copies from the manual must load. */
class DocumentedConfigTest {
  private static final Pattern BLOCK = Pattern.compile("(?s)```yaml\n(.*?)```");
  private static final Pattern INLINE = Pattern.compile("`(([a-z-]+): [^`]+)`");
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)}");

  /** Other programs' files, a part of a section, and examples that need a file of the reader's. */
  private static final Pattern LEFT_OUT =
      Pattern.compile("(?m)^(startupProbe|scrape_configs|row-filters|tls|    driver):");

  /** The sections that examples refer to without showing them. */
  private static final Map<String, String> SURROUNDINGS =
      Map.of(
          "mask-key", "a-secret-that-is-long-enough-for-a-key",
          "catalogs", "{lake: {}, prod: {type: rest, properties: {uri: 'http://127.0.0.1:1'}}}",
          "endpoints", "{agents: {}}",
          "engines",
              """
              {local: {type: duckdb},
               cluster: {type: trino, url: 'jdbc:trino://127.0.0.1:1', catalogs: {%1$s: a}},
               snow: {type: snowflake, url: 'jdbc:snowflake://127.0.0.1:1', catalogs: {%1$s: a},
                      properties: {user: a, password: a, warehouse: a}}}""");

  @TempDir Path folder;

  static List<String> examples() throws IOException {
    List<String> policyKeys = Setting.all().stream().map(Setting::name).toList();
    List<String> examples = new ArrayList<>();
    try (Stream<Path> pages = Files.list(Path.of("../docs"))) {
      for (Path page : pages.filter(Files::isRegularFile).sorted().toList()) {
        String text = Files.readString(page);
        matches(BLOCK, text)
            .map(block -> block.group(1))
            .filter(LEFT_OUT.asPredicate().negate())
            .forEach(examples::add);
        matches(INLINE, text)
            .filter(setting -> policyKeys.contains(setting.group(2)))
            .map(setting -> "maintenance: {policies: {'*': {" + setting.group(1) + "}}}\n")
            .forEach(examples::add);
      }
    }
    return examples;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void loads(String example) throws IOException {
    Path file = Files.writeString(folder.resolve("lakegate.yaml"), surrounded(example));
    Map<String, String> environment =
        matches(VARIABLE, example)
            .map(variable -> variable.group(1))
            .distinct()
            .collect(toMap(name -> name, name -> "https://127.0.0.1/long-enough-for-" + name));

    assertThatCode(() -> ConfigFile.read(file, environment)).doesNotThrowAnyException();
  }

  private static String surrounded(String example) {
    StringBuilder yaml = new StringBuilder(example);
    SURROUNDINGS.forEach(
        (section, value) -> {
          if (example.lines().noneMatch(line -> line.startsWith(section + ":"))) {
            String catalog = example.contains("prod") ? "prod" : "lake";
            yaml.append(section + ": " + value.formatted(catalog) + "\n");
          }
        });
    return yaml.toString();
  }

  private static Stream<MatchResult> matches(Pattern pattern, String text) {
    return pattern.matcher(text).results();
  }
}
