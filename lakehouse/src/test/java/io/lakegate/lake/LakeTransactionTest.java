package io.lakegate.lake;

import static io.lakegate.lake.TestLake.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.api.table.SchemaName;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two processes on the same two catalogs. A commit to both catalogs needs the journal. */
class LakeTransactionTest {
  private static final TransactionScript A = new TransactionScript(new SchemaName("a", "s"), true);
  private static final TransactionScript B = new TransactionScript(new SchemaName("b", "s"), false);

  @TempDir Path folder;
  private final Log log = new Log();
  private Instant now = Instant.parse("2026-01-01T00:00:00Z");
  private Lakehouse lake;
  private Lakehouse other;
  private LakeTransaction session;

  /** Runs a hook each time that a step has been made, before that is recorded. */
  private static final class Log implements CommitLog {
    private final CommitLog stored = CommitLog.inMemory();
    private final Set<String> held = new HashSet<>();
    private IntConsumer afterStep = done -> {};

    @Override
    public void add(Entry entry) {
      stored.add(entry);
    }

    @Override
    public void progress(String id, int done, boolean undoing) {
      afterStep.accept(undoing ? -done : done);
      stored.progress(id, done, undoing);
    }

    @Override
    public void remove(String id) {
      stored.remove(id);
    }

    @Override
    public List<Entry> all() {
      return stored.all();
    }

    @Override
    public boolean exclusively(String id, Runnable work) {
      if (!held.add(id)) {
        return false;
      }
      try {
        work.run();
        return true;
      } finally {
        held.remove(id);
      }
    }
  }

  private Lakehouse open() {
    Lakehouse opened =
        Lakehouse.open(
            List.of(
                CatalogConfig.embedded("a", folder.resolve("a")),
                CatalogConfig.embedded("b", folder.resolve("b"))),
            () -> now);
    opened.recover(log);
    return opened;
  }

  @BeforeEach
  void start() {
    lake = open();
    other = open();
    session = lake.newSession();
  }

  @AfterEach
  void stop() {
    session.close();
    lake.close();
    other.close();
  }

  private void setUpBoth() {
    A.setUp(session);
    B.setUp(session);
  }

  private void crashAfter(int step) {
    log.afterStep =
        done -> {
          if (done == step) {
            log.afterStep = later -> {};
            throw new IllegalStateException("killed");
          }
        };
  }

  @Test
  void theEmbeddedCatalogCommitsAnythingAtOnce() {
    log.afterStep = done -> fail("No journal is needed");
    A.verify(lake);
  }

  @Test
  void aCommitThatIsCutShortAtAnyStepIsFinishedOrUndone() {
    B.setUp(session);
    int finished = 0;
    for (int step = 1; ; step++) {
      TransactionScript script = new TransactionScript(new SchemaName("a", "s" + step), true);
      script.setUp(session);
      script.change(session);
      B.create(session.view(), "t" + step, "rows");
      crashAfter(step);
      try {
        session.commit();
        break;
      } catch (GatewayException e) {
        assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_STATE_UNKNOWN);
      }
      other.settleCommits();

      // Only a table that has yet to be created cannot be, by another process.
      boolean created = lake.view().state(B.name("t" + step)).isPresent();
      assertThat(script.contents(lake.view()))
          .as("step %d", step)
          .isEqualTo(created ? script.after() : script.before());
      assertThat(created).isEqualTo(step > 1);
      assertThat(log.all()).isEmpty();
      finished++;
    }
    assertThat(finished).isGreaterThan(10);
  }

  @Test
  void aCommitIsUndoneIfAnotherEngineTakesATableFirst() {
    setUpBoth();
    A.add(session.view(), "kept", "ours");
    session
        .view()
        .changes()
        .alter(A.name("kept"), table -> table.updateProperties().set("k", "v").commit());
    B.add(session.view(), "kept", "ours");
    log.afterStep =
        done -> {
          log.afterStep = later -> {};
          B.add(other.view(), "kept", "theirs");
        };

    assertFails(ErrorCode.COMMIT_CONFLICT, "other writers", session::commit);

    assertThat(A.contents(lake.view())).isEqualTo(A.before());
    assertThat(lake.load(A.name("kept")).orElseThrow().snapshots()).hasSize(1);
    assertThat(lake.load(A.name("kept")).orElseThrow().properties()).doesNotContainKey("k");
    assertThat(B.contents(lake.view())).contains("kept [id] [kept, theirs]");
  }

  @Test
  void aCommitThatOthersHaveBuiltOnAndBlockedSaysWhatIsInEffect() {
    setUpBoth();
    A.add(session.view(), "kept", "ours");
    B.add(session.view(), "kept", "ours");
    log.afterStep =
        done -> {
          log.afterStep = later -> {};
          A.add(other.view(), "kept", "theirs");
          B.add(other.view(), "kept", "theirs");
        };

    assertFails(
        ErrorCode.COMMIT_STATE_UNKNOWN, "In effect: [update table a.s.kept]", session::commit);

    assertThat(A.contents(lake.view())).contains("kept [id] [kept, ours, theirs]");
  }

  @Test
  void noReaderInAnyProcessSeesHalfOfACommit() {
    setUpBoth();
    A.add(session.view(), "kept", "debit");
    B.add(session.view(), "kept", "credit");
    List<String> seenHere = new ArrayList<>();
    log.afterStep =
        done -> {
          seenHere.addAll(both(lake.view()));
          assertThatThrownBy(() -> both(other.view()))
              .matches(e -> LakeView.metCommitInProgress((GatewayException) e));
          other.state(B.name("kept")).orElseThrow();
        };
    session.commit();
    assertThat(seenHere).containsExactly("kept [id] [kept]", "kept [id] [kept]");

    // The other process has one of the tables in its cache, as it was.
    other.refresh(A.name("kept"));
    assertThatThrownBy(() -> both(other.view()))
        .matches(e -> LakeView.metCommitInProgress((GatewayException) e));
    assertThat(both(other.view()))
        .containsExactly("kept [id] [debit, kept]", "kept [id] [credit, kept]");
  }

  private static List<String> both(LakeView view) {
    return Stream.of(A, B)
        .map(each -> TransactionScript.describe(view, each.name("kept")))
        .toList();
  }

  @Test
  void repeatedReadsLeaveOutAnotherProcessAndHoldTheirSnapshots() {
    A.setUp(session);
    LakeView first = session.view();
    long left = first.state(A.name("left")).orElseThrow().metadata().currentSnapshot().snapshotId();
    session.repeatReadsOf(first);
    A.add(other.view(), "kept", "later");
    A.add(lake.view(), "right", "later");

    assertThat(A.contents(session.view())).isEqualTo(A.before());
    assertThat(lake.snapshotsInUse()).contains(left);
    A.add(session.view(), "kept", "ours");
    session.commit();
    assertThat(A.contents(session.view())).contains("kept [id] [kept, later, ours]");
    assertThat(lake.snapshotsInUse()).isEmpty();
  }

  @Test
  void rowsThatComeAfterTheirTableWasDroppedOrReplacedAreNotLost() {
    A.setUp(session);
    session.view().changes().dropTables(List.of(A.name("gone")), false);
    A.add(lake.view(), "gone", "late");
    assertFails(ErrorCode.COMMIT_CONFLICT, "dropped or renamed", session::commit);

    session.view().changes().rename(A.name("kept"), A.name("backup"));
    A.create(session.view(), "kept", "rebuilt");
    A.add(lake.view(), "kept", "late");
    session.view().state(A.name("backup")).orElseThrow();
    assertFails(ErrorCode.COMMIT_CONFLICT, "dropped or renamed", session::commit);
    assertThat(A.contents(lake.view()))
        .contains("gone [id] [gone, late]", "kept [id] [kept, late]");
  }

  @Test
  void aTransactionThatASweepCouldHaveRobbedDoesNotCommit() {
    A.setUp(session);
    A.add(session.view(), "kept", "old");
    assertThat(lake.snapshotsInUse()).hasSize(1);
    now = now.plus(Duration.ofDays(1));

    assertFails(ErrorCode.COMMIT_CONFLICT, "23 hours", session::commit);
    assertThat(A.contents(lake.view())).isEqualTo(A.before());
  }
}
