package io.lakegate.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lakegate.server.StartupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** A certificate for loopback that signs itself. Trino's clients send no password without TLS. */
public record DemoCertificate(Path certificate, Path key) {
  private static final String ALIAS = "demo";

  /** Protects nothing: the store lasts only until the two files are written. */
  private static final String STORE_PASSWORD = "temporary";

  /** Makes a new one. The JDK has no API for that, but every one has {@code keytool}. */
  public static DemoCertificate in(Path folder) {
    DemoCertificate files =
        new DemoCertificate(folder.resolve("demo.crt"), folder.resolve("demo.key"));
    try {
      // Only its owner can enter a temporary folder, or read a temporary file.
      Path work = Files.createTempDirectory(folder, "tls");
      Path file = work.resolve("store.p12");
      generate(file);
      KeyStore store = KeyStore.getInstance(file.toFile(), STORE_PASSWORD.toCharArray());
      Files.writeString(
          files.certificate, pem("CERTIFICATE", store.getCertificate(ALIAS).getEncoded()));
      Path key = Files.createTempFile(work, "demo", ".key");
      Files.writeString(
          key, pem("PRIVATE KEY", store.getKey(ALIAS, STORE_PASSWORD.toCharArray()).getEncoded()));
      Files.move(key, files.key, StandardCopyOption.REPLACE_EXISTING);
      Files.delete(file);
      Files.delete(work);
    } catch (IOException | GeneralSecurityException e) {
      throw new StartupException(
          "cannot make a certificate in " + folder + ": " + e.getMessage(), e);
    }
    return files;
  }

  private static void generate(Path store) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -validity 365 -dname CN=localhost -ext san=dns:localhost,ip:127.0.0.1"
                .split(" ")));
    command.addAll(
        List.of("-alias", ALIAS, "-storepass", STORE_PASSWORD, "-keystore", store.toString()));
    Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
    if (keytool.onExit().join().exitValue() != 0) {
      throw new IOException(output.strip());
    }
  }

  private static String pem(String kind, byte[] content) {
    String text = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
    return "-----BEGIN " + kind + "-----\n" + text + "\n-----END " + kind + "-----\n";
  }
}
