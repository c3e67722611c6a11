package io.lakegate.server.config;

import io.lakegate.api.table.MaskKey;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.common.FlowStyle;

/**
 * A configuration that has been read. Reading touches nothing, and fails with a {@link
 * ConfigException}.
 *
 * @param effectiveYaml every setting in force, with secrets hidden
 */
public record ConfigFile(GatewayConfig config, String effectiveYaml) {

  public static ConfigFile read(Path file, Map<String, String> environment) {
    return of(ConfigSource.read(file, environment));
  }

  /** Reads text that uses no environment variables, as if from a file in the folder. */
  public static ConfigFile parse(String yaml, Path folder) {
    return of(new ConfigSource("configuration", yaml, folder, Map.of()));
  }

  /** The top-level keys whose settings differ, leaving aside the maintenance mode and policies. */
  public List<String> sectionsUnlike(ConfigFile other) {
    Map<String, Object> ours = sections();
    Map<String, Object> theirs = other.sections();
    return Stream.concat(ours.keySet().stream(), theirs.keySet().stream())
        .distinct()
        .filter(key -> !Objects.equals(ours.get(key), theirs.get(key)))
        .toList();
  }

  private Map<String, Object> sections() {
    Map<String, Object> sections = new TreeMap<>();
    Map<?, ?> shown =
        (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(effectiveYaml);
    shown.forEach((key, value) -> sections.put(key.toString(), value));
    if (sections.get("maintenance") instanceof Map<?, ?> maintenance) {
      maintenance.remove("policies");
      maintenance.remove("mode");
    }
    // The text hides these sections' secrets.
    sections.put("catalogs", config.lake().catalogs());
    sections.put("webhooks", config.webhooks());
    sections.put("state", List.of(config.state(), config.admin().keepEventsFor()));
    MaskKey key = config.privacy().key();
    sections.put("mask-key", key == null ? "" : ByteBuffer.wrap(key.innerPad()));
    return sections;
  }

  private static ConfigFile of(ConfigSource source) {
    Section root = Section.root(source);
    GatewayConfig config = ConfigReader.read(root);
    DumpSettings style = DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).build();
    return new ConfigFile(config, new Dump(style).dumpToString(root.effective()));
  }
}
