package io.lakegate.guard;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.api.table.Mask;
import io.lakegate.api.table.SchemaName;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataPolicyTest {
  private static final FieldNames PHONE =
      new FieldNames(Set.of("lake.shop.People"), Set.of("home.Phone"), Set.of());

  @ParameterizedTest
  @CsvSource({
    "HASH, HASH, HASH",
    "LAST4, LAST4, LAST4",
    "HASH, LAST4, REDACT",
    "LAST4, REDACT, REDACT",
    "REDACT, NULL, NULL",
    "HASH, EXCLUDE, EXCLUDE"
  })
  void twoMasksRevealNoMoreThanEither(Mask one, Mask other, Mask both) {
    assertThat(masking("phone", one).and(masking("*", other)).mask(PHONE)).contains(both);
    assertThat(masking("*", other).and(masking("phone", one)).mask(PHONE)).contains(both);
  }

  @ParameterizedTest
  @CsvSource({
    "lake.shop.people.home.phone, true",
    "*.phone, true",
    "*hon*, true",
    "lake.shop.people.phone, false",
    "*people*, false",
    "phone*e, false"
  })
  void aPatternWithoutADotIsForTheFieldsOwnName(String pattern, boolean matches) {
    assertThat(masking(pattern, Mask.NULL).mask(PHONE).isPresent()).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource({
    "lake.shop.orders, none, shop, true",
    "lake.shop.orders, none, shopping, false",
    "lake.shop.*, none, shop.eu, true",
    "*.orders, lake.hr.pay*, hr, true",
    "*.orders, lake.hr.*, hr, false"
  })
  void aSchemaShowsIfAVisibleTableCouldBeInIt(
      String allow, String deny, String schema, boolean shown) {
    DataPolicy policy =
        new DataPolicy(
            List.of(List.of(new NamePattern(allow))),
            List.of(new NamePattern(deny)),
            List.of(),
            List.of());

    assertThat(policy.admits(new SchemaName("lake", schema))).isEqualTo(shown);
  }

  @ParameterizedTest
  @CsvSource({
    "contactEmail, HASH",
    "c_phone, LAST4",
    "Address Line 2, REDACT",
    "email_address, HASH",
    "email_opened_at,",
    "has_phone,",
    "ship,",
    "product_name,"
  })
  void namesSuggestMasks(String name, Mask mask) {
    assertThat(PiiNames.guess(name).map(PiiNames.Guess::mask).orElse(null)).isEqualTo(mask);
  }

  private static DataPolicy masking(String column, Mask with) {
    return new DataPolicy(
        List.of(),
        List.of(),
        List.of(),
        List.of(new MaskRule.ByName(new NamePattern(column), with)));
  }
}
