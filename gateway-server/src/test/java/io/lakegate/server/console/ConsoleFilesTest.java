package io.lakegate.server.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleFilesTest {
  @Test
  void thePageAndItsLibrariesAreOpenAndUnderAStrictPolicy(@TempDir Path folder) {
    try (TestGateway gateway = TestGateway.start(folder)) {
      TestApi nobody = new TestApi(gateway.gateway().adminUrl());

      HttpResponse<String> page = nobody.send("GET", "/", "");
      assertThat(page.body()).contains("<title>Lakegate</title>");
      assertThat(header(page, "Content-Security-Policy"))
          .contains("default-src 'none'", "frame-ancestors 'none'")
          .doesNotContain("unsafe");

      String path = "/console/lib/preact/dist/preact.umd.js";
      HttpResponse<String> library = nobody.send("GET", path, "");
      assertThat(header(library, "Content-Type")).startsWith("text/javascript");
      TestApi returning = nobody.with("If-None-Match", header(library, "ETag"));
      assertThat(returning.send("GET", path, "").statusCode()).isEqualTo(304);
      assertThat(returning.send("GET", "/console/main.js", "").statusCode()).isEqualTo(200);
      nobody.refused(404, "GET", "/console/nothing.js", "");

      // Over plain HTTP, browsers send no Sec-Fetch headers.
      HttpResponse<String> refusal =
          nobody.with("X-CSRF-Token", "none").send("GET", "/api/v1/session", "");
      assertThat(refusal.headers().allValues("WWW-Authenticate"))
          .singleElement()
          .asString()
          .startsWith("Bearer");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "../web/main.js",
        "pages/../main.js",
        "pages\\..\\main.js",
        "/main.js",
        "pages",
        "lib/preact/package.json",
        "lib/nothing/main.js"
      })
  void onlyPlainPathsToWebFilesAreRead(String path) {
    assertThat(ConsoleFiles.read(path)).isEmpty();
  }

  private static String header(HttpResponse<String> response, String name) {
    return response.headers().firstValue(name).orElseThrow();
  }
}
