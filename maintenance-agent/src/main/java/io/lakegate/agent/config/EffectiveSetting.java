package io.lakegate.agent.config;

import org.jspecify.annotations.Nullable;

/**
 * The value of one policy key for one table.
 *
 * @param value null where the key has no default
 * @param origin the scope of the policy that sets it, the catalog's policy, {@code maintenance} or
 *     {@code default}
 */
public record EffectiveSetting(String key, @Nullable String value, String origin) {}
