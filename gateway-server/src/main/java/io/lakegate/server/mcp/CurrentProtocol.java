package io.lakegate.server.mcp;

import io.lakegate.server.Release;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpSyncResponse;
import io.modelcontextprotocol.modern.server.feature.McpSyncTool;
import io.modelcontextprotocol.modern.server.feature.McpSyncToolRepository;
import io.modelcontextprotocol.modern.server.feature.ToolsFeature;
import io.modelcontextprotocol.modern.server.feature.ToolsPage;
import io.modelcontextprotocol.modern.server.transport.HttpServletMcpTransport;
import jakarta.servlet.http.HttpServlet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tools, in the terms of the SDK's server for the protocol of 2026-07-28. */
final class CurrentProtocol implements McpSyncToolRepository {
  private final Map<String, McpSyncTool> tools = new LinkedHashMap<>();

  private CurrentProtocol(List<Tool> all, boolean readOnly) {
    all.forEach(tool -> tools.put(tool.name(), adapt(tool, readOnly)));
  }

  static HttpServlet servlet(List<Tool> tools, boolean readOnly) {
    McpServer server =
        McpServer.builder()
            .serverInfo(McpSchema.Implementation.builder(SdkServers.NAME, Release.VERSION).build())
            .instructions(SdkServers.INSTRUCTIONS)
            .jsonMapper(SdkServers.JSON)
            .feature(ToolsFeature.ofSync(new CurrentProtocol(tools, readOnly)))
            .build();
    return HttpServletMcpTransport.builder(server)
        .jsonMapper(SdkServers.JSON)
        .endpoint(SdkServers.PATH)
        .contextExtractor(SdkServers::context)
        .maxRequestSize(McpService.BODY_LIMIT)
        .build();
  }

  private static McpSyncTool adapt(Tool tool, boolean readOnly) {
    boolean writes = tool.mayWrite() && !readOnly;
    return McpSyncTool.of(
        McpSchema.Tool.builder(tool.name(), tool.inputSchema())
            .description(tool.description())
            .annotations(new McpSchema.ToolAnnotations(null, !writes, writes, !writes, false))
            .build(),
        (context, request) -> {
          Tool.Reply reply =
              tool.call(SdkServers.agent(context.transportContext()), request.arguments());
          return McpSyncResponse.result(
              McpSchema.CallToolResult.builder()
                  .addContent(McpSchema.TextContent.builder(reply.text()).build())
                  .structuredContent(reply.content())
                  .isError(reply.isError())
                  .build());
        });
  }

  @Override
  public ToolsPage list(McpRequestContext context, @Nullable String cursor) {
    return ToolsPage.of(tools.values().stream().map(McpSyncTool::definition).toList());
  }

  @Override
  public @Nullable McpSyncTool find(McpRequestContext context, String name) {
    return tools.get(name);
  }
}
