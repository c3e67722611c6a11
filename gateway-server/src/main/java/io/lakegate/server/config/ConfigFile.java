package io.lakegate.server.config;

import java.nio.file.Path;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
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

  private static ConfigFile of(ConfigSource source) {
    Section root = Section.root(source);
    GatewayConfig config = ConfigReader.read(root);
    DumpSettings style = DumpSettings.builder().setDefaultFlowStyle(FlowStyle.BLOCK).build();
    return new ConfigFile(config, new Dump(style).dumpToString(root.effective()));
  }
}
