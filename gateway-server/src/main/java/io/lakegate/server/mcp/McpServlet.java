package io.lakegate.server.mcp;

import io.lakegate.api.access.Identity;
import io.lakegate.api.access.Lease;
import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.pipeline.session.SessionService;
import io.lakegate.server.http.ApiCall;
import io.lakegate.server.http.Problem;
import io.lakegate.wire.transport.Backlog;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds who is calling on which endpoint, and hands the request to the SDK's server for its version
 * of the protocol. Credentials, origin and size have been checked.
 */
final class McpServlet extends HttpServlet {
  private static final String FIRST_STATELESS_VERSION = "2026-07-28";

  /** A body is copied as it is read and parsed, and the request keeps the copies. */
  private static final int COPIES = 2;

  private final BiFunction<Identity, @Nullable String, ToolCaller> agents;
  private final SessionService sessions;
  private final SdkServers readOnly;
  private final SdkServers writable;

  McpServlet(
      List<Tool> tools,
      SessionService sessions,
      BiFunction<Identity, @Nullable String, ToolCaller> agents) {
    this.sessions = sessions;
    this.agents = agents;
    this.readOnly = new SdkServers(tools, true);
    this.writable = new SdkServers(tools, false);
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    ToolCaller agent = agent(request);
    if (!request.getMethod().equals("POST")) {
      // There are no sessions to end, and no messages but replies.
      response.setHeader("Allow", "POST");
      response.setStatus(HttpServletResponse.SC_METHOD_NOT_ALLOWED);
      return;
    }
    request.setAttribute(SdkServers.AGENT, agent);
    if (request.getCharacterEncoding() == null) {
      request.setCharacterEncoding("UTF-8");
    }
    SdkServers servers = agent.guards().readOnly() ? readOnly : writable;
    String version = Objects.toString(request.getHeader("MCP-Protocol-Version"), "");
    HttpServlet server =
        version.compareTo(FIRST_STATELESS_VERSION) >= 0 ? servers.current() : servers.earlier();
    long bytes = request.getContentLengthLong();
    Lease room =
        bytes > Backlog.SMALL_BYTES
            ? sessions.receive(agent.identity(), COPIES * bytes)
            : Lease.NONE;
    try (room) {
      server.service(
          new HttpServletRequestWrapper(request) {
            @Override
            public String getRequestURI() {
              return SdkServers.PATH;
            }
          },
          response);
    }
  }

  private ToolCaller agent(HttpServletRequest request) {
    Identity identity = ApiCall.identityOf(request);
    String name = Objects.toString(request.getPathInfo(), "").replaceAll("^/|/$", "");
    try {
      return agents.apply(identity, name.isEmpty() ? null : name);
    } catch (GatewayException e) {
      String choices = " Your endpoints: " + String.join(", ", identity.endpoints()) + ".";
      throw e.code() == ErrorCode.UNDEFINED_DATABASE
          ? Problem.notFound("There is no endpoint \"" + name + "\"." + choices)
          : Problem.forbidden("You may not use the endpoint \"" + name + "\"." + choices);
    }
  }
}
