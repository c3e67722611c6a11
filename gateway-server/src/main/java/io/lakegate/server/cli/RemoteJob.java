package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/** A job that a command has started on a gateway. */
final class RemoteJob {
  private static final String JOBS = "/api/v1/jobs";
  private static final long POLL_MILLIS = 200;

  private final AdminOptions admin;
  private final AdminClient client;
  private final JsonNode started;

  private RemoteJob(AdminOptions admin, AdminClient client, JsonNode started) {
    this.admin = admin;
    this.client = client;
    this.started = started;
  }

  static RemoteJob start(AdminOptions admin, Map<String, Object> request) {
    AdminClient client = admin.client();
    return new RemoteJob(admin, client, client.post(JOBS, request));
  }

  static void requireSuccess(JsonNode ended) {
    if (!ended.path("status").asText().equals("succeeded")) {
      throw new CommandFailure(TextTable.printable(ended.path("error").asText()));
    }
  }

  JsonNode started() {
    return started;
  }

  String path() {
    return JOBS + "/" + started.path("id").asText();
  }

  /** Shows its progress until it ends. Ctrl-C cancels it. */
  JsonNode follow() throws InterruptedException {
    String path = path();
    Thread onInterrupt = new Thread(() -> cancel(client, path), "cancel-job");
    Runtime.getRuntime().addShutdownHook(onInterrupt);
    try (ProgressBar bar = admin.progressBar()) {
      JsonNode job = client.get(path);
      while (job.path("status").asText().matches("queued|running")) {
        bar.show(job.path("progress").asDouble(), job.path("step").asText());
        Thread.sleep(POLL_MILLIS);
        job = client.get(path);
      }
      return job;
    } catch (CommandFailure e) {
      throw new CommandFailure(e.getMessage() + ". The job may still run: see " + path);
    } finally {
      forget(onInterrupt);
    }
  }

  private static void forget(Thread hook) {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException exiting) {
      // The hook is running already.
    }
  }

  private static void cancel(AdminClient client, String path) {
    try {
      client.post(path + "/cancel", Map.of());
      System.err.println("\nThe job is being cancelled. What it has committed stays.");
    } catch (CommandFailure e) {
      System.err.println("\nlakegate: " + e.getMessage());
    }
  }
}
