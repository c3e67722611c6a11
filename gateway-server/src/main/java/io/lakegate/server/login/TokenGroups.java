package io.lakegate.server.login;

import static java.util.Objects.requireNonNull;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The groups that a token names. Guards hang on groups, so a token that leaves open whether its
 * holder is in a guarded one must get nothing.
 */
record TokenGroups(Form form, List<String> names) {
  private static final Pattern ID =
      Pattern.compile("\\d+|\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}|S(-\\d+){3,}");

  /** A directory's full name of a group begins with its own, as in {@code CN=hr,DC=example}. */
  private static final Pattern DIRECTORY_NAME = Pattern.compile("^cn=([^,]+)(, ?\\w+=[^,]+)*$");

  enum Form {
    LIST,
    /** One text, which may be one name or several. */
    TEXT,
    MISSING,
    MALFORMED
  }

  static TokenGroups of(@Nullable Object claim) {
    if (claim == null || (claim instanceof String text && text.isBlank())) {
      return new TokenGroups(Form.MISSING, List.of());
    }
    List<?> items = claim instanceof List<?> list ? list : List.of(claim);
    List<String> names =
        items.stream()
            .filter(item -> item instanceof String || item instanceof Long)
            .map(Object::toString)
            .toList();
    if (names.size() < items.size()) {
      return new TokenGroups(Form.MALFORMED, names);
    }
    return new TokenGroups(claim instanceof String ? Form.TEXT : Form.LIST, names);
  }

  /**
   * Why the holder may be in a guarded group that is not among these names.
   *
   * @param entry the groups that the configuration gives the holder
   */
  Optional<String> doubt(Collection<String> guarded, List<String> entry, Users users) {
    List<String> open =
        guarded.stream().filter(group -> !names.contains(group) && !entry.contains(group)).toList();
    if (open.isEmpty()) {
      return Optional.empty();
    }
    String claim = requireNonNull(users.oidc()).groupsClaim();
    if (form == Form.MALFORMED || (form == Form.MISSING && entry.isEmpty())) {
      return Optional.of(
          "it has no list of names in the claim \"%s\". Set oidc.groups-claim to the right claim, have the provider send it even when empty, or list the user's groups under users"
              .formatted(claim));
    }
    List<String> strangers =
        names.stream().filter(name -> !users.groups().containsKey(name)).toList();
    for (String name : strangers) {
      if (open.stream().anyMatch(group -> mayMean(name, group))) {
        return Optional.of(
            "its group \"%s\" may be another spelling of one that has guards. Name that one under groups as the provider does, in a list; if it is another group, add it there with {}"
                .formatted(name));
      }
    }
    boolean onlyIds =
        !names.isEmpty()
            && entry.isEmpty()
            && strangers.size() == names.size()
            && names.stream().allMatch(ID.asMatchPredicate());
    if (onlyIds
        && Stream.concat(users.groupNames().stream(), guarded.stream())
            .noneMatch(ID.asMatchPredicate())) {
      return Optional.of(
          "the claim \"%s\" has ids, where the configuration has names. Have the provider send names, or name the groups by their ids"
              .formatted(claim));
    }
    return Optional.empty();
  }

  private boolean mayMean(String name, String group) {
    List<String> meant = path(group);
    // In a list, a space is part of a name such as "Europe Sales".
    Stream<String> words =
        form == Form.TEXT ? Stream.of(name.split("[\\s,;\\[\\]\"']+")) : Stream.empty();
    Stream<String> items =
        DIRECTORY_NAME.matcher(folded(name)).matches()
            ? Stream.empty()
            : Stream.of(name.split("[,;|\\[\\]\"']"));
    return Stream.concat(Stream.of(name), Stream.concat(words, items))
        .map(TokenGroups::path)
        .filter(path -> !path.isEmpty())
        .anyMatch(
            path ->
                Collections.indexOfSubList(path, meant) >= 0
                    || (path.size() < meant.size()
                        && meant.subList(meant.size() - path.size(), meant.size()).equals(path)));
  }

  /** The steps of {@code /staff/hr}, {@code CORP\\hr} or {@code role:hr}, without a mail domain. */
  private static List<String> path(String name) {
    String own =
        DIRECTORY_NAME.matcher(folded(name)).replaceFirst("$1").replaceFirst("(?<=.)@.*", "");
    return Stream.of(own.split("[/\\\\:]"))
        .map(String::strip)
        .filter(step -> !step.isEmpty())
        .toList();
  }

  static String folded(String name) {
    return Normalizer.normalize(name, Normalizer.Form.NFKC)
        .replaceAll("\\p{Cf}", "")
        .strip()
        .toLowerCase(Locale.ROOT);
  }
}
