package io.lakegate.sql.trino.function;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import io.lakegate.api.type.TrinoTypes;
import io.lakegate.sql.tree.Arguments;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parts of a URL, which are null for a text that is none. */
final class UrlFunctions {
  /** A character has up to four bytes, and each is escaped in three. */
  private static final int ESCAPED_WIDTH = 12;

  private UrlFunctions() {}

  static void addTo(TrinoFunctions table) {
    Map.<String, Function<URI, @Nullable String>>of(
            "protocol", URI::getScheme,
            "host", URI::getHost,
            "path", URI::getPath,
            "query", URI::getQuery,
            "fragment", URI::getFragment)
        .forEach(
            (name, part) ->
                table
                    .scalar("url_extract_" + name + "(varchar) $1")
                    .java(
                        call ->
                            url(call)
                                .map(url -> Strings.nullToEmpty(part.apply(url)))
                                .orElse(null)));
    table
        .scalar("url_extract_port(varchar) bigint")
        .java(
            call ->
                url(call).map(url -> (long) url.getPort()).filter(port -> port >= 0).orElse(null));
    table
        .scalar("url_extract_parameter(varchar, varchar) $1")
        .java(
            call ->
                url(call)
                    .map(URI::getRawQuery)
                    .flatMap(query -> parameter(query, call.text(1)))
                    .orElse(null));
    table
        .scalar("url_encode(varchar) varchar")
        .typed(call -> TrinoTypes.varchar(call.length(0) * ESCAPED_WIDTH))
        .java(call -> URLEncoder.encode(call.text(0), UTF_8));
    table.scalar("url_decode(varchar) $1").java(call -> URLDecoder.decode(call.text(0), UTF_8));
  }

  private static Optional<URI> url(Arguments call) {
    try {
      return Optional.of(new URI(call.text(0)));
    } catch (URISyntaxException e) {
      return Optional.empty();
    }
  }

  private static Optional<String> parameter(String query, String name) {
    return Splitter.on('&')
        .splitToStream(query)
        .map(pair -> Splitter.on('=').limit(2).splitToList(pair))
        .filter(sides -> sides.get(0).equals(name))
        .findFirst()
        .map(sides -> sides.size() == 1 ? "" : URLDecoder.decode(sides.get(1), UTF_8));
  }
}
