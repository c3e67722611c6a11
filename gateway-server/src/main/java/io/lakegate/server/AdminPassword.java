package io.lakegate.server;

import io.lakegate.api.access.PasswordVerifier;
import io.lakegate.api.access.Role;
import io.lakegate.server.login.Account;
import io.lakegate.server.login.Grants;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The password of the user {@code admin}, who exists when no users are configured. Only its
 * verifier is stored, so a lost password is replaced by deleting that file.
 */
public final class AdminPassword {
  public static final String USER = "admin";
  public static final String FILE = "admin.verifier";

  private static final SecureRandom RANDOM = new SecureRandom();

  /** Needs no quoting in a URL or a shell, and has no look-alikes. */
  private static final String ALPHABET = "abcdefghijkmnpqrstuvwxyz23456789";

  private static final int LENGTH = 24;

  private final Path file;
  private final PasswordVerifier verifier;
  private final @Nullable String generated;

  private AdminPassword(Path file, PasswordVerifier verifier, @Nullable String generated) {
    this.file = file;
    this.verifier = verifier;
    this.generated = generated;
  }

  public static String generate() {
    StringBuilder password = new StringBuilder();
    RANDOM.ints(LENGTH, 0, ALPHABET.length()).forEach(i -> password.append(ALPHABET.charAt(i)));
    return password.toString();
  }

  public static AdminPassword loadOrGenerate(DataDirectory directory) {
    Path file = directory.privateFile(FILE);
    String stored;
    try {
      stored = Files.exists(file) ? Files.readString(file).strip() : "";
    } catch (IOException e) {
      throw damaged(file);
    }
    if (stored.isEmpty()) {
      String password = generate();
      return new AdminPassword(file, PasswordVerifier.of(password), password);
    }
    return new AdminPassword(
        file, PasswordVerifier.decode(stored).orElseThrow(() -> damaged(file)), null);
  }

  public Account account() {
    return new Account(
        USER,
        verifier,
        null,
        new Grants(Set.of(Role.ADMIN), List.of()),
        List.of(),
        /* guarded= */ false);
  }

  /** The password itself, in the run that made it. */
  public Optional<String> generated() {
    return Optional.ofNullable(generated);
  }

  /** Called last in a start: one that fails must not keep a password that nobody has seen. */
  public void store() {
    if (generated != null) {
      try {
        Files.writeString(file, verifier.encoded() + "\n");
      } catch (IOException e) {
        throw DataDirectory.unwritable(file, e);
      }
    }
  }

  private static StartupException damaged(Path file) {
    return new StartupException(
        "cannot read a password verifier from " + file + "; delete it to get a new password");
  }
}
