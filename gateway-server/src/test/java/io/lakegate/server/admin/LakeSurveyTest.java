package io.lakegate.server.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lakegate.server.TestApi;
import io.lakegate.server.TestGateway;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeSurveyTest {
  private static final int LARGE_LAKE = 51;
  private static final int REQUESTS = 4;

  @Test
  void theFirstRequestsOnALargeLakeShareOneSurvey(@TempDir Path folder) throws Exception {
    try (TestGateway gateway = TestGateway.start(folder);
        Connection db = gateway.connect()) {
      for (int i = 0; i < LARGE_LAKE; i++) {
        TestGateway.execute(db, "CREATE TABLE t" + i + " (id int)");
      }
    }

    ExecutorService callers = Executors.newFixedThreadPool(REQUESTS);
    try (TestGateway gateway = TestGateway.start(folder)) {
      Callable<JsonNode> overview = () -> TestApi.as("ana", gateway).get("/api/v1/overview");
      Set<String> surveys = new HashSet<>();
      for (Future<JsonNode> reply : callers.invokeAll(Collections.nCopies(REQUESTS, overview))) {
        assertThat(reply.get().path("tables").asInt()).isEqualTo(LARGE_LAKE);
        surveys.add(reply.get().path("surveyedAt").asText());
      }
      assertThat(surveys).hasSize(1);
    } finally {
      callers.shutdown();
    }
  }
}
