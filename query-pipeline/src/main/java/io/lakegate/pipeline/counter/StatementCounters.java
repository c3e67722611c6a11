package io.lakegate.pipeline.counter;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.result.ForwardingStream;
import io.lakegate.api.session.Outcome;
import io.lakegate.api.table.Counter;
import io.lakegate.api.table.Counters;
import io.lakegate.api.table.Declarations;
import io.lakegate.api.table.TableName;
import io.lakegate.engine.duckdb.NumberCalls;
import io.lakegate.lake.LakeView;
import io.lakegate.lake.StoredFiles;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers the engine's calls for numbers while one statement runs. Thread-safe. */
public final class StatementCounters implements Counters {
  private final CounterStore store;
  private final LakeView lake;
  private final SessionNumbers session;
  private final List<Column> columns = new CopyOnWriteArrayList<>();
  private volatile @Nullable String name;
  private @Nullable Long firstGenerated;
  private @Nullable Long lastGiven;

  private record Column(TableName table, int fieldId, Counter counter) {}

  public StatementCounters(CounterStore store, LakeView lake, SessionNumbers session) {
    this.store = store;
    this.lake = lake;
    this.session = session;
  }

  @Override
  public synchronized String handle(TableName table, int fieldId, Counter counter) {
    Column column = new Column(table, fieldId, counter);
    if (!columns.contains(column)) {
      columns.add(column);
    }
    return name() + NumberCalls.SEPARATOR + columns.indexOf(column);
  }

  @Override
  public String handle() {
    return name() + NumberCalls.SEPARATOR + 0;
  }

  private synchronized String name() {
    if (name == null) {
      name = UUID.randomUUID().toString();
    }
    return name;
  }

  /**
   * Notes the counters that a definition has gained, so that they start where it says. One that the
   * store does not know starts beyond the column's values, as {@code AUTO_INCREMENT} always does.
   */
  public void begin(Declarations before, Declarations after) {
    Set<String> known = counters(before).map(Counter::id).collect(Collectors.toSet());
    counters(after)
        .filter(each -> !known.contains(each.id()) && each.kind() != Counter.Kind.AUTO_INCREMENT)
        .forEach(each -> store.begin(each.id(), OptionalLong.empty()));
  }

  private static Stream<Counter> counters(Declarations declared) {
    return declared.columns().values().stream().flatMap(each -> Stream.ofNullable(each.counter()));
  }

  /** Runs the statement, and answers its calls until its last row. */
  public Outcome serve(Supplier<Outcome> statement) {
    if (name == null) {
      return statement.get();
    }
    NumberCalls calls = new NumberCalls(name, this::answer);
    Outcome outcome;
    try {
      outcome = statement.get();
    } catch (RuntimeException e) {
      calls.close();
      throw e;
    }
    if (outcome instanceof Outcome.Rows rows) {
      return new Outcome.Rows(
          rows.command(),
          new ForwardingStream(rows.stream()) {
            @Override
            public boolean next() {
              return this.rows.next();
            }

            @Override
            public void close() {
              try (calls) {
                this.rows.close();
              }
            }
          });
    }
    calls.close();
    return outcome instanceof Outcome.Done done ? withInsertId(done) : outcome;
  }

  private synchronized Outcome withInsertId(Outcome.Done done) {
    boolean inserted =
        (done.counts() == null ? done.rows().orElse(0) : done.counts().inserted()) > 0;
    Long id = firstGenerated != null ? firstGenerated : lastGiven;
    if (id == null || !inserted) {
      return done;
    } else if (firstGenerated != null) {
      session.inserted(firstGenerated);
    }
    return new Outcome.Done(
        done.command(), done.rows(), done.notices(), done.counts(), Math.max(0, id));
  }

  /** As a call of {@link Use#NEXT} by the engine. */
  public long next(String handle, @Nullable Long given) {
    int counter = Integer.parseInt(handle.substring(handle.lastIndexOf(NumberCalls.SEPARATOR) + 1));
    return Objects.requireNonNull(
        answer(new NumberCalls.Call(counter, Use.NEXT, Collections.singletonList(given))).get(0));
  }

  private synchronized List<@Nullable Long> answer(NumberCalls.Call call) {
    if (call.use() == Use.LATEST) {
      return Collections.nCopies(call.values().size(), defined(session.last(), "lastval"));
    }
    Column column = columns.get(call.counter());
    Counter counter = column.counter();
    if (call.use() == Use.CURRENT) {
      String what = "currval of sequence \"" + counter.name() + "\"";
      return Collections.nCopies(
          call.values().size(), defined(session.current(counter.id()), what));
    }
    if (call.use() == Use.LAST_VALUE || call.use() == Use.IS_CALLED) {
      long last =
          store
              .last(counter.id())
              .orElseGet(() -> passed(column))
              .orElse(counter.first() - counter.increment());
      boolean called = last != counter.first() - counter.increment();
      boolean inRange = last >= counter.min() && last <= counter.max();
      long value = called && inRange ? last : last + counter.increment();
      return Collections.nCopies(
          call.values().size(), call.use() == Use.LAST_VALUE ? value : value == last ? 1L : 0L);
    }
    List<@Nullable Long> results = new ArrayList<>(call.values());
    if (call.use() != Use.NEXT && results.stream().allMatch(Objects::isNull)) {
      return results;
    }
    ToLongFunction<OptionalLong> step = last -> count(counter, call.use(), last, results);
    if (!store.advance(counter.id(), step)) {
      store.begin(counter.id(), passed(column));
      store.advance(counter.id(), step);
    }
    return results;
  }

  private static long defined(Optional<Long> value, String what) {
    return value.orElseThrow(
        () ->
            new GatewayException(
                ErrorCode.NOT_IN_PREREQUISITE_STATE, what + " is not yet defined in this session"));
  }

  /** The last of the column's values that its counter would have to pass. */
  private OptionalLong passed(Column column) {
    Counter counter = column.counter();
    boolean rises = counter.increment() > 0;
    try {
      return lake.state(column.table()).stream()
          .flatMapToLong(table -> StoredFiles.bound(table, column.fieldId(), rises).stream())
          .filter(bound -> rises ? bound >= counter.first() : bound <= counter.first())
          .findFirst();
    } catch (GatewayException e) {
      if (e.code() == ErrorCode.NOT_IN_PREREQUISITE_STATE && counter.first() != counter.start()) {
        return OptionalLong.empty();
      }
      throw e;
    }
  }

  /** Fills in the values that are to be numbered, and returns the counter's last value. */
  private long count(Counter counter, Use use, OptionalLong stored, List<@Nullable Long> values) {
    OptionalLong last = stored;
    for (int i = 0; i < values.size(); i++) {
      Long value = values.get(i);
      if (use == Use.NEXT && (value == null || value == 0)) {
        long next = last.isEmpty() ? counter.first() : after(counter, last.getAsLong());
        last = OptionalLong.of(next);
        values.set(i, next);
        session.gave(counter.id(), next);
        firstGenerated = firstGenerated == null ? next : firstGenerated;
      } else if (value != null && (use == Use.SET_LAST || use == Use.SET_NEXT)) {
        last = OptionalLong.of(set(counter, value, use == Use.SET_LAST));
      } else if (value != null) {
        last = OptionalLong.of(Math.max(value, last.orElse(counter.first() - 1)));
        lastGiven = use == Use.NEXT ? value : lastGiven;
      }
    }
    return last.orElseThrow();
  }

  private long set(Counter counter, long value, boolean given) {
    if (value < counter.min() || value > counter.max()) {
      throw new GatewayException(
          ErrorCode.NUMERIC_OUT_OF_RANGE,
          "setval: value %d is out of bounds for sequence \"%s\" (%d..%d)"
              .formatted(value, counter.name(), counter.min(), counter.max()));
    } else if (given) {
      session.set(counter.id(), value);
    }
    return given ? value : value - counter.increment();
  }

  private static long after(Counter counter, long last) {
    boolean rises = counter.increment() > 0;
    long limit = rises ? counter.max() : counter.min();
    long next = last + counter.increment();
    if (rises ? next < last || next > limit : next > last || next < limit) {
      throw new GatewayException(
          ErrorCode.SEQUENCE_EXHAUSTED,
          "nextval: reached %s value of sequence \"%s\" (%d)"
              .formatted(rises ? "maximum" : "minimum", counter.name(), limit));
    }
    return next;
  }
}
