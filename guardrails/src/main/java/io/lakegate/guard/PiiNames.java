package io.lakegate.guard;

import io.lakegate.api.table.Mask;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Guesses from a field's name alone that it holds personal data. */
public final class PiiNames {
  /** A kind of personal data, and the mask that usually suits it. */
  public record Guess(String kind, Mask mask) {}

  private record Sign(Pattern words, Guess guess) {}

  private static final List<Sign> SIGNS =
      List.of(
          sign("e_?mail(_?addr(ess)?)?(es|s)?", "email address", Mask.HASH),
          sign("(tele|cell_?|mobile_?)?phones?|mobile|msisdn|fax", "phone number", Mask.LAST4),
          sign(
              "ssn|social_security|passport|national_id|tax_?id|drivers?_licen[cs]e",
              "government id",
              Mask.REDACT),
          sign("credit_?card|(card|cc|account)_?(no|num)|card_?number|iban", "account", Mask.LAST4),
          sign(
              "password|passwd|pwd|secret|api_?key|(access|auth)_token|cvv",
              "secret",
              Mask.EXCLUDE),
          sign(
              "(first|last|full|given|family|middle|maiden|sur|user|customer|contact)_?name",
              "person's name",
              Mask.HASH),
          sign("dob|birth_?(date|day)|date_of_birth", "date of birth", Mask.NULL),
          sign("(ip|mac)(_?addr(ess)?)?|imei", "device address", Mask.HASH),
          sign("address|street|zip(_?code)?|post(al)?_?code", "postal address", Mask.REDACT),
          sign("salary|diagnosis|ethnicity|religion", "sensitive attribute", Mask.NULL));

  private PiiNames() {}

  /** The words end the name, so that {@code email_opened_at} is no address. */
  private static Sign sign(String words, String kind, Mask mask) {
    return new Sign(
        Pattern.compile("(.*_)?(" + words + ")(_?(no|num|number|line))?_?\\d*"),
        new Guess(kind, mask));
  }

  public static Optional<Guess> guess(String name) {
    String words =
        name.replaceAll("(\\p{Ll})(\\p{Lu})", "$1_$2")
            .toLowerCase(Locale.ROOT)
            .replaceAll("[^\\p{L}\\p{N}]+", "_");
    return words.matches("(is|has)_.*")
        ? Optional.empty()
        : SIGNS.stream()
            .filter(sign -> sign.words().matcher(words).matches())
            .map(Sign::guess)
            .findFirst();
  }
}
