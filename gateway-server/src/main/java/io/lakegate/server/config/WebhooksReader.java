package io.lakegate.server.config;

import io.lakegate.server.webhook.Webhook;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The {@code webhooks} list. No error echoes a URL, which may hold a token. */
final class WebhooksReader {
  private static final List<Webhook.Event> EVENTS = List.of(Webhook.Event.values());

  private WebhooksReader() {}

  static List<Webhook> read(Section root) {
    return root.has("webhooks")
        ? root.sections("webhooks").stream().map(WebhooksReader::webhook).toList()
        : List.of();
  }

  private static Webhook webhook(Section section) {
    section.only("url", "events", "secret");
    URI url =
        section
            .optional("url", WebhooksReader::url, each -> Webhook.origin(each) + "/(hidden)")
            .orElseThrow(() -> section.error("url", "a webhook needs a url"));
    List<Webhook.Event> events =
        section.list("events", WebhooksReader::event, Webhook.Event::label);
    return new Webhook(
        url,
        Set.copyOf(events.isEmpty() ? EVENTS : events),
        section.optional("secret", WebhooksReader::secret, secret -> "(hidden)").orElse(null));
  }

  private static URI url(String text) {
    URI url;
    try {
      url = new URI(text.strip());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException("this is not a URL: " + e.getReason());
    }
    if (url.getHost() == null
        || Stream.of("http", "https").noneMatch(scheme -> scheme.equals(url.getScheme()))) {
      throw new IllegalArgumentException("the URL must begin with http:// or https:// and a host");
    } else if (url.getUserInfo() != null) {
      throw new IllegalArgumentException("a password in the URL would not be sent; use secret");
    }
    return url;
  }

  private static Webhook.Event event(String text) {
    List<String> labels = EVENTS.stream().map(Webhook.Event::label).toList();
    return EVENTS.get(labels.indexOf(Values.definedName(text.strip(), "event", labels)));
  }

  private static String secret(String text) {
    if (text.isEmpty()) {
      throw new IllegalArgumentException("the value is empty");
    }
    return text;
  }
}
