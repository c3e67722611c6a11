package io.lakegate.server.system;

import static io.lakegate.api.type.DataType.BIGINT;
import static io.lakegate.api.type.DataType.DOUBLE;
import static io.lakegate.api.type.DataType.TEXT;
import static io.lakegate.api.type.DataType.TIMESTAMPTZ;

import io.lakegate.api.error.ErrorCode;
import io.lakegate.api.error.GatewayException;
import io.lakegate.guard.AuditEntry;
import io.lakegate.guard.approval.Approval;
import io.lakegate.pipeline.system.SystemTable;
import io.lakegate.pipeline.system.SystemTable.Field;
import io.lakegate.server.state.StateStore;
import java.util.List;
import java.util.Map;

/** {@code system.audit} and {@code system.approvals}. */
public final class GuardTables {
  private static final List<Field<AuditEntry>> AUDIT =
      List.of(
          new Field<>("recorded_at", TIMESTAMPTZ, entry -> entry.at()),
          new Field<>("verdict", TEXT, entry -> entry.verdict().label()),
          new Field<>("user_name", TEXT, entry -> entry.caller().user()),
          new Field<>("endpoint", TEXT, entry -> entry.caller().endpoint()),
          new Field<>("protocol", TEXT, entry -> entry.caller().protocol()),
          new Field<>("application", TEXT, entry -> entry.caller().application()),
          new Field<>("query_id", TEXT, entry -> entry.queryId()),
          new Field<>("sql", TEXT, entry -> entry.sql()),
          new Field<>("tables", TEXT, entry -> entry.tables()),
          new Field<>("sqlstate", TEXT, entry -> entry.sqlState()),
          new Field<>("reason", TEXT, entry -> entry.reason()),
          new Field<>("approval_id", TEXT, entry -> entry.approvalId()),
          new Field<>("decided_by", TEXT, entry -> entry.decidedBy()));

  private static final List<Field<Approval>> APPROVALS =
      List.of(
          new Field<>("id", TEXT, approval -> approval.id()),
          new Field<>("status", TEXT, approval -> approval.status().label()),
          new Field<>("user_name", TEXT, approval -> approval.request().caller().user()),
          new Field<>("endpoint", TEXT, approval -> approval.request().caller().endpoint()),
          new Field<>("sql", TEXT, approval -> approval.request().sql()),
          new Field<>("reason", TEXT, approval -> approval.request().reason()),
          new Field<>("bytes", BIGINT, approval -> approval.request().estimatedBytes()),
          new Field<>("cost", DOUBLE, approval -> approval.request().estimatedCost()),
          new Field<>("requested_at", TIMESTAMPTZ, approval -> approval.requestedAt()),
          new Field<>("expires_at", TIMESTAMPTZ, approval -> approval.expiresAt()),
          new Field<>("decided_by", TEXT, approval -> approval.decidedBy()),
          new Field<>("comment", TEXT, approval -> approval.comment()));

  private GuardTables() {}

  public static Map<String, SystemTable<?>> of(StateStore state) {
    return Map.of(
        "audit",
        new SystemTable<>(
            viewer -> {
              if (!viewer.admin()) {
                throw new GatewayException(
                    ErrorCode.INSUFFICIENT_PRIVILEGE, "only an admin may read system.audit");
              }
              return state.audit().newestFirst();
            },
            AUDIT),
        "approvals",
        new SystemTable<>(
            viewer ->
                state
                    .approvals()
                    .newestFirst()
                    .filter(approval -> viewer.maySee(approval.request().caller().user())),
            APPROVALS));
  }
}
