package io.lakegate.server.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import javax.net.ssl.X509ExtendedKeyManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CertificatesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"RSA", "EC"})
  void readsATraditionalKeyFromTheCertificatesOwnFile(String algorithm) throws Exception {
    TestCertificate made = TestCertificate.of(algorithm);
    String key = Files.readString(made.writeTraditionalKey(folder.resolve("key")));
    String certificate = Files.readString(made.writeCertificate(folder.resolve("certificate")));
    Path both =
        Files.writeString(folder.resolve("both"), (key + certificate).replace("\n", "\r\n"));

    assertThat(key).startsWith("-----BEGIN " + algorithm);
    assertThat(KeyFiles.read(new TlsConfig(both, both, true)).chain())
        .containsExactly(made.certificate());
  }

  @Test
  void halfOfARenewalLeavesTheOldPairInUse() throws Exception {
    TestCertificate old = TestCertificate.of("EC");
    TestCertificate renewed = TestCertificate.of("EC");
    TlsConfig files =
        new TlsConfig(
            old.writeCertificate(folder.resolve("certificate")),
            old.writeKey(folder.resolve("key")),
            true);
    X509ExtendedKeyManager keys = Certificates.open(files).keyManager();

    renewed.writeCertificate(files.certificate());
    assertThatThrownBy(() -> Certificates.open(files)).hasMessageContaining("is not that of");
    String during = keys.chooseEngineServerAlias("EC", null, null);
    renewed.writeKey(files.key());
    String after = keys.chooseEngineServerAlias("EC", null, null);

    assertThat(keys.getCertificateChain(during)).containsExactly(old.certificate());
    assertThat(keys.getCertificateChain(after)).containsExactly(renewed.certificate());
  }
}
