package io.lakegate.server.webhook;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.lakegate.api.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Posts events to the configured receivers, and tries again when one fails. Each receiver has its
 * own thread and queue, so a slow one holds up no other. Thread-safe.
 */
public final class Webhooks implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Webhooks.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_UNDELIVERED = 1000;
  private static final List<Duration> RETRY_DELAYS =
      List.of(
          Duration.ofSeconds(1),
          Duration.ofSeconds(5),
          Duration.ofSeconds(30),
          Duration.ofMinutes(2),
          Duration.ofMinutes(10));

  private final InstantSource clock;
  private final List<Duration> retryDelays;
  private final List<Receiver> receivers;

  public Webhooks(List<Webhook> hooks, InstantSource clock) {
    this(hooks, clock, RETRY_DELAYS);
  }

  Webhooks(List<Webhook> hooks, InstantSource clock, List<Duration> retryDelays) {
    this.clock = clock;
    this.retryDelays = retryDelays;
    this.receivers = hooks.stream().map(Receiver::new).toList();
  }

  /**
   * Never blocks and never fails.
   *
   * @param text one sentence for people
   * @param data strings, numbers, nulls, and lists and maps of those
   */
  public void send(Webhook.Event event, String text, Map<String, ?> data) {
    ObjectNode body =
        JSON.createObjectNode()
            .put("id", UUID.randomUUID().toString())
            .put("type", event.label())
            .put("time", clock.instant().toString())
            // Chat services read these three as markup, and the text may hold users' names.
            .put("text", text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;"));
    body.set("data", JSON.valueToTree(data));
    for (Receiver receiver : receivers) {
      if (receiver.hook.events().contains(event)) {
        receiver.accept(event, body.toString());
      }
    }
  }

  /** Drops what has not been delivered. */
  @Override
  public void close() {
    receivers.forEach(receiver -> receiver.thread.shutdownNow());
  }

  private static String signature(String secret, String content) {
    return new HmacUtils(HmacAlgorithms.HMAC_SHA_256, secret).hmacHex(content);
  }

  private final class Receiver {
    private final Webhook hook;
    private final Semaphore room = new Semaphore(MAX_UNDELIVERED);
    private final HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(TIMEOUT)
            .build();
    private final ScheduledExecutorService thread =
        Executors.newSingleThreadScheduledExecutor(Threads.daemons("webhook"));

    Receiver(Webhook hook) {
      this.hook = hook;
    }

    void accept(Webhook.Event event, String body) {
      if (room.tryAcquire()) {
        schedule(event, body, 0, Duration.ZERO);
      } else {
        LOG.warn("{} was not sent to {}: too many events wait for it", event.label(), hook);
      }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An attempt reports its own failure.
    private void schedule(Webhook.Event event, String body, int failures, Duration delay) {
      try {
        thread.schedule(
            () -> attempt(event, body, failures), delay.toMillis(), TimeUnit.MILLISECONDS);
      } catch (RejectedExecutionException closed) {
        room.release();
      }
    }

    private void attempt(Webhook.Event event, String body, int failures) {
      String problem;
      boolean passing = true;
      try {
        int status = post(body);
        if (status / 100 == 2) {
          room.release();
          return;
        }
        problem = "it answered " + status;
        passing = status >= 500 || status == 408 || status == 429;
      } catch (IOException | RuntimeException e) {
        problem = e.getClass().getSimpleName(); // Its message may hold the URL.
      } catch (InterruptedException closed) {
        Thread.currentThread().interrupt();
        return;
      }
      if (passing && failures < retryDelays.size()) {
        schedule(event, body, failures + 1, retryDelays.get(failures));
      } else {
        room.release();
        LOG.warn("{} could not be sent to {}: {}", event.label(), hook, problem);
      }
    }

    private int post(String body) throws IOException, InterruptedException {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(hook.url())
              .timeout(TIMEOUT)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(body));
      if (hook.secret() != null) {
        String time = Long.toString(clock.instant().getEpochSecond());
        request
            .header("Lakegate-Timestamp", time)
            .header("Lakegate-Signature", signature(hook.secret(), time + "." + body));
      }
      // The timeout covers only the headers, so the body is never waited for.
      HttpResponse<InputStream> response =
          client.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
      response.body().close();
      return response.statusCode();
    }
  }
}
