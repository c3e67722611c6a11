package io.lakegate.sql.regex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RegexTest {
  private final Random random = new Random(1);

  /** Java's library takes the first match, as the engines' do. */
  @Test
  void aPatternIsLeftToEnginesOnlyIfTheFirstMatchIsTheRightOne() {
    int leftToEngines = 0;
    for (int i = 0; i < 3000; i++) {
      String pattern = choice(2) + pick("", "", "$");
      Regex regex = Regex.of(pattern, "");
      if (regex.enginesPickAlike()) {
        leftToEngines++;
        Pattern first = Pattern.compile(regex.speltFor(Spelling.RE2).orElseThrow());
        for (int j = 0; j < 20; j++) {
          String text =
              random
                  .ints(random.nextInt(7), 'a', 'd')
                  .mapToObj(Character::toString)
                  .collect(Collectors.joining());
          assertThat(groups(first.matcher(text)))
              .as("%s in %s", pattern, text)
              .isEqualTo(groups(regex, text));
        }
      }
    }
    assertThat(leftToEngines).isGreaterThan(500);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\\d+",
        "(.+)@(.+)",
        "<.*?>",
        "cat|cow|horse",
        "^https?://(?:www\\.)?([^/]+)/.*$",
        "(\\d+)(\\.\\d+)?",
        "\\s*,\\s*"
      })
  void everydayPatternsAreLeftToEngines(String pattern) {
    assertThat(Regex.of(pattern, "").enginesPickAlike()).isTrue();
  }

  @Test
  void nestedRepeatsDoNotBacktrack() {
    assertThat(Regex.of("(a+)+b|(a|aa)*c", "").in("a".repeat(100_000), 0).next()).isFalse();
  }

  @Test
  void aSearchThatMustBacktrackIsCutShort() {
    Search search = Regex.of("(.*)(.*)(.*)\\1\\2\\3x\\1", "").in("ab".repeat(400) + "cxd", 0);
    assertThatThrownBy(search::next).hasMessageContaining("takes too long");
  }

  private static List<String> groups(Matcher match) {
    return match.find()
        ? IntStream.rangeClosed(0, match.groupCount()).mapToObj(match::group).toList()
        : List.of();
  }

  private static List<String> groups(Regex regex, String text) {
    Search search = regex.in(text, 0);
    return search.next()
        ? IntStream.rangeClosed(0, regex.groups()).mapToObj(search::group).toList()
        : List.of();
  }

  private String pick(String... forms) {
    return forms[random.nextInt(forms.length)];
  }

  private String choice(int depth) {
    StringBuilder pattern = new StringBuilder();
    for (int i = random.nextInt(3); i >= 0; i--) {
      pattern
          .append(
              depth > 0 && random.nextInt(4) == 0
                  ? "(" + choice(depth - 1) + ")"
                  : pick("a", "b", "c", ".", "[ab]"))
          .append(pick("", "", "", "*", "+", "?", "*?", "{1,2}", "{2}"));
    }
    return pattern + (random.nextInt(5) == 0 ? "|" + choice(depth - 1) : "");
  }
}
