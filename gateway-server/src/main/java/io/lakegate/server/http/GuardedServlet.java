package io.lakegate.server.http;

import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Puts a route's checks in front of a mounted servlet. */
final class GuardedServlet extends HttpServlet {
  private final ApiRoute route;
  private final Servlet servlet;
  private final HttpAuthenticator gatekeeper;

  GuardedServlet(ApiRoute route, Servlet servlet, HttpAuthenticator gatekeeper) {
    this.route = route;
    this.servlet = servlet;
    this.gatekeeper = gatekeeper;
  }

  @Override
  public void init() throws ServletException {
    servlet.init(getServletConfig());
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    try {
      gatekeeper.admit(request, route.clearance);
      if (request.getContentLengthLong() > route.bodyLimit) {
        throw ApiCall.tooLarge(route.bodyLimit);
      }
      servlet.service(request, response);
    } catch (RuntimeException e) {
      if (response.isCommitted()) {
        throw e;
      }
      response.reset();
      byte[] body = Failures.answer(e, request, response);
      response.getOutputStream().write(body);
    }
  }

  @Override
  public void destroy() {
    servlet.destroy();
  }
}
