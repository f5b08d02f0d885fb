/** An order as the tools show it. */
import { type Order, type Signature, versionOf } from "../../domain/work/book.js";
import { isOverdue } from "../../domain/work/order.js";
import type { OrderRow } from "./results.js";

/** In UTC, as the timestamps are. Orders live in real time, whatever `as_of` says. */
export function today(): string {
  return new Date().toISOString().slice(0, 10);
}

function signed({ timestamp, user, requested_by }: Signature): Record<string, string> {
  return requested_by === undefined ? { timestamp, user } : { timestamp, user, requested_by };
}

export function orderRow(order: Order, date = today()): OrderRow {
  const { fields, created, revisions } = order;
  return {
    work_order_id: fields.work_order_id,
    asset_id: fields.asset_id,
    transformer_id: fields.asset_id,
    name: fields.name,
    location: fields.location,
    issue_description: fields.issue_description,
    priority: fields.priority,
    status: fields.status,
    fault_type: fields.fault_type,
    due_date: fields.due_date,
    due_date_from: fields.due_date_from,
    overdue: isOverdue(fields, date),
    estimated_downtime_hours: fields.estimated_downtime_hours,
    downtime_from: fields.downtime_from,
    assigned_technician: fields.assigned_technician,
    plan_id: fields.plan?.plan_id ?? null,
    intervention_type: fields.plan?.intervention_type ?? null,
    estimated_cost: fields.plan?.cost ?? null,
    currency: fields.plan?.currency ?? null,
    created_at: created.timestamp,
    updated_at: (revisions.at(-1)?.signature ?? created).timestamp,
    version: versionOf(order),
    notes: revisions.flatMap(({ signature, note }) =>
      note === undefined ? [] : { timestamp: signature.timestamp, text: note },
    ),
    history: [
      { ...signed(created), action: "created" },
      ...revisions.map(({ signature, changes, note }) => ({
        ...signed(signature),
        action: "updated",
        changes: changes.map((change) => ({ ...change })),
        ...(note !== undefined && { note }),
      })),
    ],
  };
}
