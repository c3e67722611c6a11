package io.lakegate.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.http.HttpRequest.BodyPublishers;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The agent's pause button. */
final class PauseCommands {
  private PauseCommands() {}

  @Command(
      name = "pause",
      description = "Stop the maintenance agent's changes, on every replica, until resumed.")
  static final class Pause implements Runnable {
    @Mixin private AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
      send(admin, "pause");
    }
  }

  @Command(name = "resume", description = "Let the maintenance agent work again.")
  static final class Resume implements Runnable {
    @Mixin private AdminOptions admin = new AdminOptions();

    @Override
    public void run() {
      send(admin, "resume");
    }
  }

  private static void send(AdminOptions admin, String action) {
    AdminClient client = admin.client();
    JsonNode status =
        client.send(client.request("/api/v1/maintenance/" + action).POST(BodyPublishers.noBody()));
    String text =
        status.path("paused").asBoolean()
            ? "Maintenance is paused, by %s since %s. To go on: lakegate resume"
                .formatted(status.path("pausedBy").asText(), status.path("pausedAt").asText())
            : "Maintenance is running, in " + status.path("mode").asText() + " mode.";
    admin.print(status, out -> out.println(TextTable.printable(text)));
  }
}
