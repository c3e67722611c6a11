package io.lakegate.server.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DATE;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;

import io.lakegate.agent.config.Policy;
import io.lakegate.agent.config.Setting;
import io.lakegate.agent.store.MaintenanceEvent;
import io.lakegate.api.table.TableName;
import io.lakegate.pipeline.system.SystemTable;
import io.lakegate.pipeline.system.SystemTable.Field;
import io.lakegate.server.state.AvoidedWork;
import io.lakegate.server.state.Ledger;
import io.lakegate.server.state.StateStore;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the gateway has saved, and what its maintenance has cost, by day. All are estimates. */
public final class DailySavings {
  private static final List<Field<Entry>> FIELDS =
      List.of(
          new Field<>("day", DATE, Entry::day),
          new Field<>("source", TEXT, Entry::source),
          new Field<>("saved", DOUBLE, Entry::saved),
          new Field<>("spent", DOUBLE, Entry::spent),
          new Field<>("bytes", BIGINT, Entry::bytes),
          new Field<>("basis", TEXT, Entry::basis));

  /** Where a saving comes from, and how it is worked out. */
  public enum Source {
    ROUTING(
        "An estimate from the configured prices, not a bill: what each endpoint's costliest engine"
            + " would have charged for the same statements, less what the chosen engines did."),
    CACHE("An estimate: what the statements that the cache answered read and cost when they ran."),
    LAYOUT(
        "An estimate from scan plans: what statements planned to read before their table's latest"
            + " sort, on average, less what the same statements have planned since."),
    STORAGE(
        "An estimate: a month's price of the files that were deleted, less those that rewrites"
            + " added.");

    private final String basis;

    Source(String basis) {
      this.basis = basis;
    }

    public String basis() {
      return basis;
    }
  }

  /** Money is in the currency of the configured prices, and a day is in UTC. */
  public record Entry(
      LocalDate day, String source, double saved, double spent, long bytes, String basis) {
    static Entry of(LocalDate day, Source source, double saved, double spent, long bytes) {
      return new Entry(
          day, source.name().toLowerCase(Locale.ROOT), saved, spent, bytes, source.basis());
    }

    Entry plus(Entry other) {
      return new Entry(
          day, source, saved + other.saved, spent + other.spent, bytes + other.bytes, basis);
    }
  }

  private final StateStore state;
  private final Function<TableName, Policy> policies;

  public DailySavings(StateStore state, Function<TableName, Policy> policies) {
    this.state = state;
    this.policies = policies;
  }

  /** The sums are over all users and tables, so only an admin sees them. */
  public Map<String, SystemTable<?>> tables() {
    return Map.of(
        "savings",
        new SystemTable<>(viewer -> viewer.admin() ? entries().stream() : Stream.empty(), FIELDS));
  }

  /** Newest first. */
  public List<Entry> entries() {
    state.events().flush();
    AvoidedWork avoided = state.avoidedWork();
    try (Stream<MaintenanceEvent> events = state.maintenance().newestFirst()) {
      return Stream.of(
              state.ledger().entries().stream().map(DailySavings::ofRouting),
              avoided.byCache().stream().map(day -> ofAvoided(Source.CACHE, day)),
              avoided.bySorting(Instant.EPOCH).stream().map(day -> ofAvoided(Source.LAYOUT, day)),
              events.flatMap(this::ofMaintenance))
          .flatMap(parts -> parts)
          .collect(
              Collectors.toMap(
                  part -> List.of(part.day(), part.source()), part -> part, Entry::plus))
          .values()
          .stream()
          .sorted(Comparator.comparing(Entry::day).reversed().thenComparing(Entry::source))
          .toList();
    }
  }

  private static Entry ofRouting(Ledger.Entry spend) {
    return Entry.of(spend.day(), Source.ROUTING, spend.baselineCost() - spend.cost(), 0, 0);
  }

  private static Entry ofAvoided(Source source, AvoidedWork.Day day) {
    return Entry.of(day.day(), source, day.cost(), 0, day.bytes());
  }

  private Stream<Entry> ofMaintenance(MaintenanceEvent event) {
    LocalDate day = LocalDate.ofInstant(event.startedAt(), ZoneOffset.UTC);
    Policy policy = policies.apply(event.table());
    double spent = policy.costOf(event.duration());
    MaintenanceEvent.Figures after = event.after();
    long deleted = after == null ? 0 : event.before().bytes();
    return switch (event.operation()) {
      case EXPIRE_SNAPSHOTS, ERASE, PURGE -> Stream.of(ofStorage(day, policy, deleted, spent));
      case REMOVE_ORPHANS -> {
        // Otherwise they count when the trash is purged.
        boolean atOnce = policy.get(Setting.KEEP_TRASH_FOR).isZero();
        yield Stream.of(ofStorage(day, policy, atOnce ? deleted : 0, spent));
      }
      case CHANGE_REF, REGISTER, RESTORE -> Stream.empty();
      default ->
          Stream.of(
              Entry.of(day, Source.LAYOUT, 0, spent, 0),
              ofStorage(day, policy, after == null ? 0 : -after.bytes(), 0));
    };
  }

  private static Entry ofStorage(LocalDate day, Policy policy, long freed, double spent) {
    return Entry.of(day, Source.STORAGE, policy.monthlyCostOf(freed), spent, freed);
  }
}
