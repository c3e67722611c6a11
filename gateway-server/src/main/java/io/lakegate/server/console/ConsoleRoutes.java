package io.lakegate.server.console;

import io.javalin.http.Context;
import io.lakegate.server.http.AccessLevel;
import io.lakegate.server.http.ApiRoute;
import io.lakegate.server.http.Problem;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;

/** The console's page and files. They hold no data and make up the login page, so they are open. */
public final class ConsoleRoutes {
  /** Only our own files may run or load, and no script may turn a string into markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
          + " base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private static final Map<String, String> MEDIA_TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "svg", "image/svg+xml");

  private ConsoleRoutes() {}

  public static List<ApiRoute> routes() {
    return List.of(
        ApiRoute.get("/", AccessLevel.OPEN, "The console")
            .writes("text/html", call -> send(call.context(), "index.html")),
        ApiRoute.get("/console/<file>", AccessLevel.OPEN, "A script, style or icon of the console")
            .writes("*/*", call -> send(call.context(), call.path("file"))));
  }

  private static void send(Context context, String path) {
    byte[] content =
        ConsoleFiles.read(path)
            .orElseThrow(() -> Problem.notFound("The console has no such file."));
    CRC32 checksum = new CRC32();
    checksum.update(content);
    String tag = "\"%x-%x\"".formatted(content.length, checksum.getValue());
    context
        .contentType(MEDIA_TYPES.getOrDefault(path.substring(path.lastIndexOf('.') + 1), ""))
        .header("Content-Security-Policy", POLICY)
        .header("Referrer-Policy", "no-referrer")
        // Kept, but checked at each use, so that an upgrade never mixes old files with new.
        .header("Cache-Control", "no-cache")
        .header("ETag", tag);
    if (tag.equals(context.header("If-None-Match"))) {
      context.status(304);
    } else {
      context.result(content);
    }
  }
}
