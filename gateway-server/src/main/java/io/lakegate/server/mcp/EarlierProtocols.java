package io.lakegate.server.mcp;

import io.lakegate.server.Release;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.server.McpStatelessServerFeatures.SyncToolSpecification;
import io.modelcontextprotocol.server.transport.HttpServletStatelessServerTransport;
import io.modelcontextprotocol.spec.McpSchema;
import jakarta.servlet.http.HttpServlet;
import java.util.List;

/** The tools, in the terms of the SDK's server for the protocols up to 2025-11-25. */
final class EarlierProtocols {
  private EarlierProtocols() {}

  static HttpServlet servlet(List<Tool> tools, boolean readOnly) {
    HttpServletStatelessServerTransport transport =
        HttpServletStatelessServerTransport.builder()
            .jsonMapper(SdkServers.JSON)
            .messageEndpoint(SdkServers.PATH)
            .contextExtractor(SdkServers::context)
            .maxRequestSize(McpService.BODY_LIMIT)
            .build();
    // Building the server attaches it to the transport.
    McpServer.sync(transport)
        .serverInfo(SdkServers.NAME, Release.VERSION)
        .instructions(SdkServers.INSTRUCTIONS)
        .jsonMapper(SdkServers.JSON)
        .capabilities(McpSchema.ServerCapabilities.builder().tools(false).build())
        .validateToolInputs(false)
        .immediateExecution(true)
        .tools(tools.stream().map(tool -> adapt(tool, readOnly)).toList())
        .build();
    return transport;
  }

  private static SyncToolSpecification adapt(Tool tool, boolean readOnly) {
    boolean writes = tool.mayWrite() && !readOnly;
    return new SyncToolSpecification(
        McpSchema.Tool.builder(tool.name(), tool.inputSchema())
            .description(tool.description())
            .annotations(new McpSchema.ToolAnnotations(null, !writes, writes, !writes, false, null))
            .build(),
        (context, request) -> {
          Tool.Reply reply = tool.call(SdkServers.agent(context), request.arguments());
          return McpSchema.CallToolResult.builder()
              .addTextContent(reply.text())
              .structuredContent(reply.content())
              .isError(reply.isError())
              .build();
        });
  }
}
