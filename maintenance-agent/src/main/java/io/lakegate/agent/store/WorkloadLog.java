package io.lakegate.agent.store;

import io.lakegate.api.table.TableName;
import java.time.Instant;
import java.util.List;

/**
 * The recorded reads: each {@link QueryEvent.Read} of a statement that ended {@link
 * QueryEvent.Status#OK}. Every read has a position, which is above 0, grows with each read stored
 * and is never used again.
 */
public interface WorkloadLog {
  /**
   * The tables read after a position, one entry for each table id. It is called on every pass, so
   * it must cost next to nothing when there is no later read.
   */
  List<Activity> activityAfter(long position);

  /**
   * The reads of one table at or after {@code since}, newest first. The limit is for each user, so
   * that a busy one cannot crowd out the others.
   */
  List<RecordedRead> newestReads(String tableId, Instant since, int limitPerUser);

  /**
   * The later reads of one table.
   *
   * @param table the name under which it was last read
   * @param reads how many reads lie after the position asked for
   * @param lastPosition the position of the last of them
   */
  record Activity(TableName table, String tableId, long reads, long lastPosition) {}
}
