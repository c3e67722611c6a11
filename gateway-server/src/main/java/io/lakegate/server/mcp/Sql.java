package io.lakegate.server.mcp;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement, with its parameters as text. */
record Sql(String text, List<@Nullable Object> parameters) {}
