package io.lakegate.guard.privacy;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.session.ClientDialect;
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
          POSTGRES | t1."Full Name" = 'O''Neil' AND n > -1.5e3 + $2 | t1."Full Name" = ? AND n > -? + $2
          POSTGRES | a = "ada@example.com" | a = ?
          POSTGRES | a /* it's */ = 'x' -- 'y' | a   = ?
          POSTGRES | a = E'x\\'y' AND b = 'z' | a = E…
          POSTGRES | a = $q$x$q$ | a = …
          POSTGRES | a /* /* x */ y */ | a …
          POSTGRES | a = 'unfinished | a = …
          MYSQL    | `a 1` = "Ada" AND b = 0x41 # it's | `a 1` = ? AND b = ?
          MYSQL    | a = "x\\"y" | a = …
          """)
  void constantsAndCommentsAreLeftOut(ClientDialect dialect, String sql, String stored) {
    assertThat(Constants.blanked(sql, dialect).strip()).isEqualTo(stored);
  }

  @Test
  void longConstantsAndCommentsNeedNoDeepStack() {
    String sql = "'" + "a''".repeat(200_000) + "' /*" + "a*".repeat(200_000) + "/";

    assertThat(Constants.blanked(sql, ClientDialect.POSTGRES).strip()).isEqualTo("?");
  }
}
