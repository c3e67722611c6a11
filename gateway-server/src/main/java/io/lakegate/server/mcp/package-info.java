/** The Model Context Protocol: tools through which AI agents explore and query the lake. */
@NullMarked
package io.lakegate.server.mcp;

import org.jspecify.annotations.NullMarked;
