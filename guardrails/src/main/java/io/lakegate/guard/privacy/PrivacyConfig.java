package io.lakegate.guard.privacy;

import io.lakegate.api.table.MaskKey;
import io.lakegate.guard.DataPolicy;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The guards that hide data, from all of the configuration.
 *
 * @param policies those that hide anything, by where they are given, such as {@code groups.eu}
 * @param key null for one that is generated and kept in the state database
 */
public record PrivacyConfig(Map<String, DataPolicy> policies, @Nullable MaskKey key) {}
