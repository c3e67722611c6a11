import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.logging.Logger;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;
import org.apache.iceberg.metrics.ScanReport;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequestParser;

/**
 * Sends the scan reports of Spark or Flink to Lakegate; see docs/telemetry.md. A report that cannot
 * be delivered is logged and dropped, and holds its query up for two seconds at most.
 */
public class LakegateReporter implements MetricsReporter {
  private static final Logger LOG = Logger.getLogger("LakegateReporter");
  private static final Duration TIMEOUT = Duration.ofSeconds(2);
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();

  private URI target;
  private String token;

  @Override
  public void initialize(Map<String, String> properties) {
    target = URI.create(required(properties, "lakegate.uri"));
    token = required(properties, "lakegate.token");
  }

  private static String required(Map<String, String> properties, String key) {
    return Objects.requireNonNull(properties.get(key), "Set the catalog property " + key);
  }

  @Override
  public void report(MetricsReport report) {
    if (!(report instanceof ScanReport)) {
      return;
    }
    try {
      String json = ReportMetricsRequestParser.toJson(ReportMetricsRequest.of(report));
      HttpRequest request =
          HttpRequest.newBuilder(target)
              .timeout(TIMEOUT)
              .header("Authorization", "Bearer " + token)
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(json))
              .build();
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      if (response.statusCode() != 200) {
        LOG.warning("Lakegate refused a scan report: " + response.body());
      }
    } catch (IOException | RuntimeException e) {
      LOG.warning("Could not send a scan report to Lakegate: " + e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
