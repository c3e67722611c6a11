package io.lakegate.pipeline.session;

import static java.util.Objects.requireNonNull;

import io.lakegate.api.access.Lease;
import io.lakegate.api.engine.Cancellation;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.session.ParsedStatement;
import io.lakegate.api.session.Weights;
import io.lakegate.pipeline.QueryPipeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One session's part in {@link MemoryShares}. Its large statements take turns with those of other
 * sessions, and its small ones never wait.
 *
 * <p>Drivers parse, describe and execute a statement in separate calls. The turn and the syntax
 * tree last for a moment after each, so that the text is parsed once, and a client that pauses
 * keeps nobody waiting.
 */
final class SessionMemory implements AutoCloseable {

  private static final long LEAST_RESULT = 16 << 10;
  private static final long PAUSE_MILLIS = 100;

  /** Parsing, describing twice and executing. A client cannot keep its turn by asking on and on. */
  private static final int CALLS_PER_TURN = 4;

  private final MemoryShares shares;
  private final String user;
  private final ScheduledExecutorService timer;
  private final Set<Lease> kept = ConcurrentHashMap.newKeySet();
  private final AtomicInteger openResults = new AtomicInteger();
  private volatile boolean closed;

  /** The turn of the call that is running. */
  private @Nullable Turn current;

  private final AtomicReference<@Nullable Pause> paused = new AtomicReference<>();

  /** A turn between two calls. Each pause is its own object, so a late alarm ends no later one. */
  private record Pause(Turn turn) {}

  /** Of a statement with its parameters, and the bytes of heap that follow from that. */
  private record Size(long tokens, long bytes) {
    static Size of(String sql, List<@Nullable Object> parameters) {
      return new Size(
          Weights.tokens(sql) + Weights.tokens(parameters),
          sql.length() + Weights.ofValues(parameters));
    }

    /** At the height of analysis, when a token is a node in two trees. */
    long peak() {
      return 4 * boundTree() + copies();
    }

    long boundTree() {
      return 100 * tokens;
    }

    /** Of the text, on its way to an engine. */
    long copies() {
      return 8 * bytes;
    }

    boolean isLarge() {
      return peak() > 2 << 20;
    }
  }

  private static final class Turn {
    final long peak;
    int calls;
    Lease room = Lease.NONE;
    Lease analysis = Lease.NONE;

    /** Keeps the trees from being collected. */
    final List<ParsedStatement> trees = new CopyOnWriteArrayList<>();

    Turn(long peak) {
      this.peak = peak;
    }

    void endAnalysis() {
      trees.clear();
      analysis.close();
    }

    void end() {
      endAnalysis();
      room.close();
    }
  }

  SessionMemory(MemoryShares shares, String user, ScheduledExecutorService timer) {
    this.shares = shares;
    this.user = user;
    this.timer = timer;
  }

  Lease receive(long bytes) {
    return shares.receive(user, bytes);
  }

  Lease keep(Object what, long bytes) {
    Lease lease = shares.keep(user, what, bytes);
    kept.add(lease);
    if (closed) {
      lease.close();
    }
    return () -> {
      kept.remove(lease);
      lease.close();
    };
  }

  /**
   * Counts an open result: its current rows, and what it keeps of a large statement. A session's
   * first light one is free, so a user whose cursors fill their share can still look things up.
   */
  final class OpenResult implements Lease {
    private final List<Lease> leases = new ArrayList<>();
    private long bytes;
    private boolean ended;

    OpenResult(QueryPipeline.Request request, long heldBytes) {
      Size size = Size.of(text(request.statement()), request.parameters());
      bytes = Math.max(heldBytes, LEAST_RESULT);
      boolean first = openResults.getAndIncrement() == 0;
      try {
        if (!first || bytes > Weights.LIGHT) {
          leases.add(shares.openResult(user, bytes));
        }
        if (size.isLarge()) {
          leases.add(keep(this, size.boundTree() + size.bytes()));
        }
      } catch (GatewayException noRoom) {
        close();
        throw noRoom;
      }
    }

    void holds(long batchBytes) {
      if (batchBytes > bytes + bytes / 4) {
        leases.add(shares.growResult(user, batchBytes - bytes));
        bytes = batchBytes;
      }
    }

    @Override
    public void close() {
      if (!ended) {
        ended = true;
        openResults.decrementAndGet();
        leases.forEach(Lease::close);
      }
    }
  }

  OpenResult open(QueryPipeline.Request request, long heldBytes) {
    return new OpenResult(request, heldBytes);
  }

  static boolean isLarge(String sql) {
    return Size.of(sql, List.of()).isLarge();
  }

  private static String text(ParsedStatement statement) {
    return statement instanceof LargeStatement large ? large.script() : statement.sql();
  }

  /** Parses a large text. The parser must give the same statements whenever it is called. */
  List<ParsedStatement> parse(
      String sql, Function<String, List<ParsedStatement>> parser, Cancellation cancellation) {
    return inTurn(
        Size.of(sql, List.of()),
        cancellation,
        /* pauses= */ true,
        () -> {
          List<ParsedStatement> script = parser.apply(sql);
          requireNonNull(current).trees.addAll(script);
          return IntStream.range(0, script.size())
              .mapToObj(i -> LargeStatement.of(sql, script.get(i), () -> parser.apply(sql).get(i)))
              .toList();
        });
  }

  <T> T describe(
      ParsedStatement statement, Cancellation cancellation, Function<ParsedStatement, T> work) {
    return inTurn(
        Size.of(text(statement), List.of()),
        cancellation,
        /* pauses= */ true,
        () -> work.apply(syntax(statement)));
  }

  /** The work calls {@link #analyze} first. */
  <T> T execute(QueryPipeline.Request request, Cancellation cancellation, Supplier<T> work) {
    return inTurn(
        Size.of(text(request.statement()), request.parameters()),
        cancellation,
        /* pauses= */ false,
        work);
  }

  /** Gives the syntax to the one step of an execution that needs it, and then lets it go. */
  <T> T analyze(ParsedStatement statement, Function<ParsedStatement, T> step) {
    try {
      return step.apply(syntax(statement));
    } finally {
      if (current != null) {
        current.endAnalysis();
      }
    }
  }

  private ParsedStatement syntax(ParsedStatement statement) {
    if (!(statement instanceof LargeStatement large)) {
      return statement;
    }
    ParsedStatement tree = large.tree();
    List<ParsedStatement> trees = requireNonNull(current).trees;
    trees.clear();
    trees.add(tree);
    return tree;
  }

  private <T> T inTurn(Size size, Cancellation cancellation, boolean pauses, Supplier<T> work) {
    // A statement that the session runs on behalf of a large one is within that one's turn.
    if (!size.isLarge() || current != null) {
      return work.get();
    }
    long peak = size.peak();
    Turn turn = resume(peak);
    boolean goesOn = false;
    try {
      if (turn == null) {
        turn = new Turn(peak);
        turn.room = shares.awaitRoom(user, size.boundTree(), size.copies(), cancellation);
        turn.analysis = shares.awaitAnalysis(user, peak, cancellation);
      }
      current = turn;
      T result = work.get();
      goesOn = pauses && ++turn.calls < CALLS_PER_TURN;
      return result;
    } finally {
      current = null;
      if (goesOn) {
        pause(requireNonNull(turn));
      } else if (turn != null) {
        turn.end();
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // ending a turn cannot fail
  private void pause(Turn turn) {
    Pause pause = new Pause(turn);
    paused.set(pause);
    Runnable lapse =
        () -> {
          if (paused.compareAndSet(pause, null)) {
            turn.end();
          }
        };
    timer.schedule(lapse, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
  }

  /** The paused turn, if it has about the room. Parameters add a little to a statement. */
  private @Nullable Turn resume(long peak) {
    Pause pause = paused.getAndSet(null);
    if (pause == null) {
      return null;
    } else if (peak <= pause.turn().peak + pause.turn().peak / 4) {
      return pause.turn();
    }
    pause.turn().end();
    return null;
  }

  @Override
  public void close() {
    closed = true;
    kept.forEach(Lease::close);
  }
}
