package io.lakegate.server.webhook;

import static io.lakegate.server.webhook.Webhook.Event.APPROVAL_DECIDED;
import static io.lakegate.server.webhook.Webhook.Event.APPROVAL_REQUESTED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class WebhooksTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @Test
  void aPassingFailureIsRetriedWithTheSameSignedBody() throws Exception {
    try (TestReceiver receiver = new TestReceiver(503, 0, 429);
        Webhooks webhooks = to(receiver)) {
      webhooks.send(APPROVAL_REQUESTED, "<!channel> é", Map.of("n", 1));

      await().atMost(PATIENCE).until(() -> receiver.requests.size() == 4);
      assertThat(Set.copyOf(receiver.bodies())).hasSize(1);
      TestReceiver.Request last = receiver.requests.get(3);
      assertThat(last.body()).contains("\"text\":\"&lt;!channel&gt; é\"", "\"data\":{\"n\":1}");
      Mac mac = Mac.getInstance("HmacSHA256");
      mac.init(new SecretKeySpec("key".getBytes(UTF_8), "HmacSHA256"));
      assertThat(last.headers().getFirst("Lakegate-Timestamp")).isEqualTo("1000");
      assertThat(last.headers().getFirst("Lakegate-Signature"))
          .isEqualTo(
              HexFormat.of().formatHex(mac.doFinal(("1000." + last.body()).getBytes(UTF_8))));
    }
  }

  @Test
  void aRefusalIsFinalAndOtherEventsAreNotSent() throws Exception {
    try (TestReceiver receiver = new TestReceiver(404, 500);
        Webhooks webhooks = to(receiver)) {
      webhooks.send(APPROVAL_REQUESTED, "refused", Map.of());
      webhooks.send(APPROVAL_DECIDED, "unwanted", Map.of());
      webhooks.send(APPROVAL_REQUESTED, "retried", Map.of());

      await().atMost(PATIENCE).until(() -> receiver.requests.size() >= 3);
      assertThat(receiver.bodies().stream().map(body -> body.contains("retried")))
          .containsExactly(false, true, true);
    }
  }

  private static Webhooks to(TestReceiver receiver) {
    return new Webhooks(
        List.of(new Webhook(receiver.url(), Set.of(APPROVAL_REQUESTED), "key")),
        InstantSource.fixed(Instant.ofEpochSecond(1000)),
        Collections.nCopies(5, Duration.ZERO));
  }
}
