package io.lakegate.server.metrics;

import io.lakegate.agent.MaintenanceListener;
import io.lakegate.agent.health.FileCounts;
import io.lakegate.agent.health.Severity;
import io.lakegate.agent.health.TableHealth;
import io.lakegate.agent.health.Tier;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.query.QueryEvent;
import io.lakegate.pipeline.endpoint.PooledEngine;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The Prometheus metrics. A label's values come from the configuration or from an enum, never from
 * a client or a table's name, so the number of series is bounded. Thread-safe.
 */
public final class Metrics implements MaintenanceListener {
  private static final Duration[] BUCKETS =
      LongStream.of(1, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 15_000, 60_000, 300_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final Map<Kind, QueryMeters> queries = new ConcurrentHashMap<>();
  private final Map<String, MultiGauge> gauges = new HashMap<>();

  private record Kind(String endpoint, String engine, String protocol, QueryEvent.Status status) {}

  private record QueryMeters(
      Counter count, Timer duration, Counter bytes, Counter cost, Counter baseline) {}

  public Metrics() {
    registry
        .config()
        .meterFilter(
            new MeterFilter() {
              @Override
              public Meter.Id map(Meter.Id id) {
                return id.withName("lakegate." + id.getName());
              }
            });
    new JvmMemoryMetrics().bindTo(registry);
    new ProcessorMetrics().bindTo(registry);
    new UptimeMetrics().bindTo(registry);
  }

  public void gauge(String name, String help, LongSupplier value, String... labels) {
    Gauge.builder(name, value::getAsLong).description(help).tags(labels).register(registry);
  }

  /** The counter lasts as long as the source. */
  public <T> void counter(String name, String help, T source, ToLongFunction<T> value) {
    FunctionCounter.builder(name, source, each -> (double) value.applyAsLong(each))
        .description(help)
        .register(registry);
  }

  public void record(QueryEvent event) {
    QueryMeters meters =
        queries.computeIfAbsent(
            new Kind(
                event.caller().endpoint(),
                Objects.requireNonNullElse(event.engine(), "(none)"),
                event.caller().protocol(),
                event.status()),
            this::register);
    meters.count().increment();
    meters.duration().record(event.duration());
    meters
        .bytes()
        .increment((double) event.reads().stream().mapToLong(QueryEvent.Read::bytes).sum());
    meters.cost().increment(event.cost());
    meters.baseline().increment(event.baselineCost());
  }

  private QueryMeters register(Kind kind) {
    Tags where = Tags.of("endpoint", kind.endpoint(), "engine", kind.engine());
    return new QueryMeters(
        counter(
            "queries",
            "Statements that have ended",
            where.and("protocol", kind.protocol(), "status", label(kind.status()))),
        Timer.builder("query.duration")
            .description("From a statement's arrival to its last row")
            .tags(where)
            .serviceLevelObjectives(BUCKETS)
            .register(registry),
        counter("scanned.bytes", "Bytes in the scan plans of statements", where),
        counter("estimated.cost", "Spend, estimated from the engines' prices", where),
        counter(
            "baseline.cost", "What each endpoint's costliest engine would have charged", where));
  }

  @Override
  public void recorded(MaintenanceEvent event) {
    Tags operation = Tags.of("operation", event.operation().label());
    counter(
            "maintenance.steps",
            "Steps of maintenance",
            operation.and("status", event.status().label()))
        .increment();
    if (event.status() == MaintenanceEvent.Status.SUCCEEDED) {
      counter("maintenance.bytes", "Bytes of the files that steps replaced or deleted", operation)
          .increment((double) event.before().bytes());
    }
  }

  public synchronized void note(List<PooledEngine> engines) {
    Function<PooledEngine, Tags> name = engine -> Tags.of("engine", engine.name());
    set(
        "engine.up",
        "1 unless its health check fails",
        engines,
        name,
        engine -> engine.problem() == null ? 1 : 0);
    set(
        "engine.draining",
        "1 while it is drained",
        engines,
        name,
        engine -> engine.tracker().status().draining() ? 1 : 0);
    set(
        "engine.running",
        "Statements that hold a slot",
        engines,
        name,
        engine -> engine.tracker().status().running());
    set(
        "engine.queued",
        "Statements that wait for a slot",
        engines,
        name,
        engine -> engine.tracker().status().queued());
  }

  public synchronized void noteHealth(Collection<TableHealth> tables) {
    set(
        "tables",
        "Tables by health",
        List.of(Tier.values()),
        tier -> Tags.of("tier", label(tier)),
        tier -> tables.stream().filter(table -> table.tier() == tier).count());
    set(
        "insights",
        "Insights by severity",
        List.of(Severity.values()),
        severity -> Tags.of("severity", label(severity)),
        severity ->
            tables.stream()
                .flatMap(table -> table.insights().stream())
                .filter(insight -> insight.severity() == severity)
                .count());
    List<FileCounts> files =
        tables.stream().map(table -> table.observed().shape().files()).toList();
    total("lake.data.files", "Data files in all tables", files, FileCounts::dataFiles);
    total(
        "lake.small.files", "Data files that a rewrite would merge", files, FileCounts::smallFiles);
    total("lake.delete.files", "Delete files in all tables", files, FileCounts::deleteFiles);
    total("lake.data.bytes", "Bytes of data files", files, FileCounts::bytes);
  }

  /** In Prometheus's text format. */
  public synchronized String scrape() {
    return registry.scrape();
  }

  private void total(
      String name, String help, List<FileCounts> files, ToLongFunction<FileCounts> part) {
    set(name, help, List.of(files), all -> Tags.empty(), all -> all.stream().mapToLong(part).sum());
  }

  /** Gives a gauge one series for each item, and drops its others. */
  private <T> void set(
      String name, String help, List<T> items, Function<T, Tags> labels, ToLongFunction<T> value) {
    Stream<MultiGauge.Row<?>> rows =
        items.stream().map(item -> MultiGauge.Row.of(labels.apply(item), value.applyAsLong(item)));
    gauges
        .computeIfAbsent(name, key -> MultiGauge.builder(key).description(help).register(registry))
        .register(rows.toList(), /* overwrite= */ true);
  }

  private Counter counter(String name, String help, Tags labels) {
    return Counter.builder(name).description(help).tags(labels).register(registry);
  }

  private static String label(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
