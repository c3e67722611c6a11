package io.lakegate.server.http;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list.
 *
 * @param next the {@code cursor} that gets the following part; null at the end
 * @param total the length of the whole list, where that is known without reading it all
 */
public record Page<T>(List<T> items, @Nullable String next, @Nullable Integer total) {}
