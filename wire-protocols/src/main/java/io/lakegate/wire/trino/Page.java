package io.lakegate.wire.trino;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One reply to a client.
 *
 * @param json an object that is not empty, to which the server adds the URIs
 * @param id the query's id if the object has one; otherwise the server adds its own
 */
@SuppressWarnings("ArrayRecordComponent") // pages are large, and never compared
public record Page(
    Map<String, List<String>> headers, byte[] json, @Nullable String id, boolean last) {}
