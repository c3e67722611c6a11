package io.lakegate.pipeline.cache;

/**
 * The limits of the result cache, in bytes of the heap.
 *
 * @param maxResult a larger result is not kept
 */
public record ResultCacheConfig(boolean enabled, long size, long maxResult) {}
