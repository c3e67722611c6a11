package io.lakegate.server.reload;

import io.lakegate.server.config.ConfigException;
import io.lakegate.server.config.ConfigFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reloads the configuration file when it changes. A bad file changes nothing. Thread-safe. */
public final class ConfigWatcher {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigWatcher.class);
  private static final int MAX_BYTES = 4 << 20;
  private static final Set<String> RELOADED =
      Set.of("users", "groups", "oidc", "engines", "endpoints", "routing-rules", "telemetry");

  private final LiveConfig live;
  private final InstantSource clock;
  private @Nullable Source source;
  private @Nullable String lastSeen;
  private @Nullable String lastTried;
  private volatile ReloadStatus status;

  /** A file as a gateway starts with it. */
  public record Source(
      Path file, Map<String, String> environment, String text, ConfigFile atStart) {
    public static Source read(Path file, Map<String, String> environment) {
      return new Source(file, environment, textOf(file), ConfigFile.read(file, environment));
    }

    /** Leaves out the secrets. */
    @Override
    public String toString() {
      return file.toString();
    }
  }

  /**
   * How the file and the running gateway stand to each other.
   *
   * @param error why the file as it is now has not been applied
   * @param needsRestart the sections whose changes wait for one
   */
  public record ReloadStatus(Instant loadedAt, @Nullable String error, List<String> needsRestart) {}

  public ConfigWatcher(LiveConfig live, InstantSource clock) {
    this.live = live;
    this.clock = clock;
    this.status = new ReloadStatus(clock.instant(), null, List.of());
  }

  public synchronized void follow(Source started) {
    source = started;
    lastTried = started.text();
  }

  public ReloadStatus status() {
    return status;
  }

  /** Acts only on text that two looks in a row have found: half a file could lack its guards. */
  public synchronized void look() {
    if (source == null) {
      return;
    }
    String text = textOf(source.file());
    boolean settled = text.equals(lastSeen);
    lastSeen = text;
    if (settled && !text.equals(lastTried)) {
      try {
        reload();
      } catch (ConfigException e) {
        LOG.warn("The configuration stays as it was: {}", e.getMessage());
      }
    }
  }

  /** Reads the file now, and throws {@link ConfigException} if it cannot be applied. */
  public synchronized ReloadStatus reload() {
    if (source == null) {
      throw new ConfigException("this gateway was started without a configuration file");
    }
    lastTried = textOf(source.file());
    try {
      if (!Files.isRegularFile(source.file())) {
        throw new ConfigException(source.file() + " is missing, or is not a regular file");
      }
      ConfigFile next = ConfigFile.read(source.file(), source.environment());
      live.reload(next.config());
      List<String> waiting =
          next.sectionsUnlike(source.atStart()).stream()
              .filter(section -> !RELOADED.contains(section))
              .toList();
      status = new ReloadStatus(clock.instant(), null, waiting);
      if (!waiting.isEmpty()) {
        LOG.warn("Reloaded {}; changes in {} take a restart", source.file(), waiting);
      } else {
        LOG.info("Reloaded {}", source.file());
      }
      return status;
    } catch (RuntimeException e) {
      String problem = String.valueOf(e.getMessage());
      status = new ReloadStatus(status.loadedAt(), problem, status.needsRestart());
      throw new ConfigException(problem);
    }
  }

  /** Content tells more than a time stamp, which a swapped link or a copy may keep. */
  private static String textOf(Path file) {
    // A pipe can be read only once, and opening one may never return.
    if (!Files.isRegularFile(file)) {
      return "\0no file";
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(MAX_BYTES), StandardCharsets.ISO_8859_1);
    } catch (IOException e) {
      return "\0unreadable";
    }
  }
}
