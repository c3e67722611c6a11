package io.lakegate.server.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConstantsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          false | t1."Full Name" = 'O''Neil' AND n > -1.5e3 + $2 | t1."Full Name" = ? AND n > -? + $2
          false | a = "ada@example.com" | a = ?
          false | a /* it's */ = 'x' -- 'y' | a   = ?
          false | a = E'x\\'y' AND b = 'z' | a = E…
          false | a = $q$x$q$ | a = …
          false | a /* /* x */ y */ | a …
          false | a = 'unfinished | a = …
          true | `a 1` = "Ada" AND b = 0x41 # it's | `a 1` = ? AND b = ?
          true | a = "x\\"y" | a = …
          """)
  void constantsAndCommentsAreLeftOut(boolean mysql, String sql, String stored) {
    assertThat(Constants.blanked(sql, mysql).strip()).isEqualTo(stored);
  }

  @Test
  void longConstantsAndCommentsNeedNoDeepStack() {
    String sql = "'" + "a''".repeat(200_000) + "' /*" + "a*".repeat(200_000) + "/";

    assertThat(Constants.blanked(sql, false).strip()).isEqualTo("?");
  }
}
