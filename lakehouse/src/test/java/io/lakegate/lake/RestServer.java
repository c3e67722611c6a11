package io.lakegate.lake;

import io.lakegate.lake.catalog.RoutingFileIO;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.credentials.ImmutableCredential;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;

/** Iceberg's reference REST catalog on loopback, over a JDBC catalog. */
public final class RestServer implements AutoCloseable {
  /** Requests, but those for a token, need an Authorization header that matches this. */
  volatile Pattern authorization = Pattern.compile(".*");

  /** The storage credentials that come with each table. */
  volatile Map<String, String> vended = Map.of();

  /** The settings that come with each table. */
  public volatile Map<String, String> tableConfig = Map.of();

  /** The settings that override a client's. */
  volatile Map<String, String> catalogConfig = Map.of();

  /** If not, clients assume the first routes of the protocol, which cannot plan a scan. */
  volatile boolean listsRoutes = true;

  /** Makes the next commit succeed, and then report that it failed. */
  public volatile boolean loseNextReply;

  /** If set, the server is also an Apache Polaris. */
  public volatile PolarisStandIn polaris;

  private final JdbcCatalog catalog = new JdbcCatalog();
  private final Server server;
  private final int port;

  public RestServer(Path folder, int port, String warehouse, Map<String, String> storage)
      throws Exception {
    Map<String, String> properties = new HashMap<>(storage);
    properties.put("uri", "jdbc:sqlite:" + folder.resolve("rest.db"));
    properties.put("warehouse", warehouse);
    properties.put("io-impl", RoutingFileIO.class.getName());
    properties.put("jdbc.schema-version", "V1");
    catalog.initialize("rest", properties);
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(new Servlet(), "/*");
    this.port = port;
    server = new Server(new InetSocketAddress("127.0.0.1", port));
    server.setHandler(context);
    server.start();
  }

  public String url() {
    return "http://127.0.0.1:" + port;
  }

  private final class Servlet extends RESTCatalogServlet {
    Servlet() {
      super(new Adapter());
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws ServletException, IOException {
      if (request.getRequestURI().endsWith("/tokens")
          || authorization.matcher(String.valueOf(request.getHeader("Authorization"))).matches()) {
        if (polaris != null && request.getRequestURI().equals("/polaris/v1/applicable-policies")) {
          polaris.answer(request, response);
        } else {
          super.service(request, response);
        }
      } else {
        response.setStatus(HttpServletResponse.SC_UNAUTHORIZED);
      }
    }
  }

  private final class Adapter extends RESTCatalogAdapter {
    Adapter() {
      super(catalog);
    }

    @Override
    protected <T extends RESTResponse> T execute(
        HTTPRequest request,
        Class<T> type,
        Consumer<ErrorResponse> errors,
        Consumer<Map<String, String>> headers) {
      T response = super.execute(request, type, errors, headers);
      if (loseNextReply && request.body() instanceof UpdateTableRequest) {
        loseNextReply = false;
        throw new RESTException("The reply was lost");
      } else if (response instanceof LoadTableResponse table) {
        LoadTableResponse.Builder reply =
            LoadTableResponse.builder()
                .withTableMetadata(table.tableMetadata())
                .addAllConfig(tableConfig);
        if (!vended.isEmpty()) {
          reply.addCredential(ImmutableCredential.builder().prefix("s3").config(vended).build());
        }
        return type.cast(reply.build());
      } else if (response instanceof ConfigResponse config) {
        List<Endpoint> routes = new ArrayList<>(config.endpoints());
        if (polaris != null && polaris.listsRoute) {
          routes.add(Endpoint.create("GET", "/polaris/v1/{prefix}/applicable-policies"));
        }
        return type.cast(
            ConfigResponse.builder()
                .withDefaults(config.defaults())
                .withOverrides(config.overrides())
                .withOverrides(new HashMap<>(catalogConfig))
                .withEndpoints(listsRoutes ? routes : List.of())
                .build());
      }
      return response;
    }
  }

  @Override
  public void close() throws Exception {
    server.stop();
    catalog.close();
  }
}
