package io.lakegate.lake.change;

import io.lakegate.api.engine.ChangeSteps;
import java.util.Map;
import org.apache.iceberg.RowLevelOperationMode;
import org.apache.iceberg.TableProperties;

/** A table's choice between copying the files that a change touches and marking their rows. */
public final class RowLevelMode {
  private RowLevelMode() {}

  /** Format 1 has no delete files. A table that says nothing copies, as Iceberg has it. */
  static boolean copiesOnWrite(int format, Map<String, String> properties, ChangeSteps.Verb verb) {
    return format < 2
        || !RowLevelOperationMode.MERGE_ON_READ
            .modeName()
            .equalsIgnoreCase(properties.get(property(verb)));
  }

  /** Whether the table asks for copies in so many words. */
  public static boolean insistsOnCopies(Map<String, String> properties, ChangeSteps.Verb verb) {
    return RowLevelOperationMode.COPY_ON_WRITE
        .modeName()
        .equalsIgnoreCase(properties.get(property(verb)));
  }

  private static String property(ChangeSteps.Verb verb) {
    return switch (verb) {
      case UPDATE -> TableProperties.UPDATE_MODE;
      case DELETE -> TableProperties.DELETE_MODE;
      case INSERT, MERGE -> TableProperties.MERGE_MODE;
    };
  }
}
