package io.lakegate.wire.postgres;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.QueryService;
import io.lakegate.api.session.QuerySession;
import io.lakegate.api.session.SessionRequest;
import io.lakegate.api.type.Column;
import io.lakegate.wire.FakeAuthenticator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;

/** A gateway with one user and one endpoint, which records what is done to it. */
final class FakeService implements QueryService {
  static final String USER = FakeAuthenticator.USER;
  static final String PASSWORD = FakeAuthenticator.PASSWORD;

  final BufferAllocator allocator = new RootAllocator();
  final List<SessionRequest> requests = new CopyOnWriteArrayList<>();
  final List<String> executed = Collections.synchronizedList(new ArrayList<>());
  final AtomicInteger openSessions = new AtomicInteger();
  final AtomicInteger openStreams = new AtomicInteger();
  final AtomicInteger batchesPulled = new AtomicInteger();
  final AtomicInteger waiting = new AtomicInteger();

  /** The columns and the one row of {@code SELECT sample}. */
  final Map<Column, Object> sample = new LinkedHashMap<>();

  volatile List<Object> lastParameters = List.of();

  @Override
  public QuerySession open(SessionRequest request) {
    if (request.endpoint() != null && !request.endpoint().equals("lake")) {
      throw new GatewayException(ErrorCode.UNDEFINED_DATABASE, "no endpoint " + request.endpoint());
    }
    requests.add(request);
    openSessions.incrementAndGet();
    return new FakeSession(this);
  }
}
