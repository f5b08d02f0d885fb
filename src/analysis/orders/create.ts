/** Raises work orders, one at a time or for a whole plan. */
import { randomBytes } from "node:crypto";
import { DAYS_PER_YEAR, type Day, dayOfIso, isoOf } from "../../domain/calendar.js";
import type { Order, OrderBook } from "../../domain/work/book.js";
import { DEFAULT_HOURS } from "../../domain/work/downtime.js";
import {
  DAYS_ALLOWED_FOR_A_PLAN,
  defaultDueDate,
  isActive,
  type OrderFields,
  type Priority,
} from "../../domain/work/order.js";
import { type Rows, rowsOf, type ToolContext } from "../../registry/tool.js";
import { counted } from "../../views/text.js";
import { openInventory } from "../inventory.js";
import { savedPlan } from "../saved.js";
import type { OrderRow } from "./results.js";
import { orderRow } from "./rows.js";
import { claimOf, commit, journalNotes, journalOf } from "./store.js";

interface Raising {
  priority: Priority;
  due_date?: string | undefined;
  assigned_technician?: string | undefined;
  requested_by?: string | undefined;
}

interface OrderRequest extends Raising {
  asset_id: string;
  issue_description: string;
  fault_type?: string | undefined;
  estimated_downtime_hours?: number | undefined;
  idempotency_key?: string | undefined;
}

/** Eight hex digits do collide in a large book, so each id is checked. */
function withIds(book: OrderBook, orders: readonly Omit<OrderFields, "work_order_id">[]): OrderFields[] {
  const ids = new Set<string>();
  while (ids.size < orders.length) {
    const id = `WO-${randomBytes(4).toString("hex").toUpperCase()}`;
    if (!book.byId.has(id)) ids.add(id);
  }
  return [...ids].map((work_order_id, index) => ({ work_order_id, ...orders[index]! }));
}

function openingTerms(
  { priority, due_date, assigned_technician }: Raising,
  usualDueDate: string,
): Pick<OrderFields, "status" | "priority" | "assigned_technician" | "due_date" | "due_date_from"> {
  return {
    status: "open",
    priority,
    assigned_technician: assigned_technician ?? null,
    due_date: due_date ?? usualDueDate,
    due_date_from: due_date === undefined ? "default" : "given",
  };
}

function someIds(orders: readonly Order[]): string {
  const ids = orders.slice(-5).map(({ fields }) => fields.work_order_id);
  return ids.join(", ") + (orders.length > ids.length ? ` and ${orders.length - ids.length} more` : "");
}

/** The same job may rightly be raised twice, so a likely duplicate is pointed out and not refused. */
function duplicateNotes(book: OrderBook, order: Order): string[] {
  const { asset_id, issue_description, fault_type } = order.fields;
  const isSame = (ours: string | null, theirs: string | null): boolean =>
    ours !== null && ours.toLowerCase() === theirs?.toLowerCase();
  const alike = (book.byAsset.get(asset_id) ?? []).filter(
    ({ fields }) =>
      fields !== order.fields &&
      isActive(fields) &&
      (isSame(issue_description, fields.issue_description) || isSame(fault_type, fields.fault_type)),
  );
  if (alike.length === 0) return [];
  return [
    `This may duplicate ${someIds(alike)}: unfinished, on the same asset, with the same description or fault type. Close one if so.`,
  ];
}

export async function createOrder(
  request: OrderRequest,
  context: ToolContext,
): Promise<OrderRow & { created: boolean; caveats: string[] }> {
  const journal = journalOf(context);
  const claim = claimOf(request);
  // A retry needs no files, so it is answered even if they have changed since.
  const isRetry = claim.key !== undefined && journal.read(context.checkpoint).byKey.has(claim.key);
  const inventory = isRetry ? undefined : await openInventory(context);
  const { priority, estimated_downtime_hours: hours, requested_by } = request;
  const { orders, repeated } = commit(context, { ...claim, requested_by }, (book, today) => {
    const fields = {
      ...inventory!.label(inventory!.find(request.asset_id)),
      issue_description: request.issue_description,
      fault_type: request.fault_type ?? null,
      ...openingTerms(request, defaultDueDate(priority, today)),
      estimated_downtime_hours: hours ?? DEFAULT_HOURS[priority].typical,
      downtime_from: hours === undefined ? ("default" as const) : ("given" as const),
    };
    return { action: "create", orders: withIds(book, [fields]) };
  });
  const caveats = repeated
    ? ["An earlier call with this idempotency_key made this order. It is shown as it stands now."]
    : duplicateNotes(journal.read(), orders[0]!);
  return { caveats: [...caveats, ...journalNotes(journal)], ...orderRow(orders[0]!), created: !repeated };
}

/** Two plans for one budget mostly fund the same work. */
function overlapNotes(book: OrderBook, orders: readonly Order[], planId: string): string[] {
  const assets = new Set(orders.map(({ fields }) => fields.asset_id));
  const others = book.orders.filter(
    ({ fields }) => fields.plan && fields.plan.plan_id !== planId && isActive(fields) && assets.has(fields.asset_id),
  );
  if (others.length === 0) return [];
  return [
    `These assets also have ${counted(others.length, "unfinished order")} from other plans (${someIds(others)}). Close any that this plan replaces.`,
  ];
}

/** Work in a plan's later years falls due that many years after its first year's. */
function termsInYear(request: Raising, today: Day, year = 1): ReturnType<typeof openingTerms> {
  const terms = openingTerms(request, isoOf(today + DAYS_ALLOWED_FOR_A_PLAN));
  return { ...terms, due_date: isoOf(dayOfIso(terms.due_date) + Math.round((year - 1) * DAYS_PER_YEAR)) };
}

/** One record holds them all, so the plan has all its orders or none. */
export function createPlanOrders(
  request: Raising & { plan_id: string },
  context: ToolContext,
): { notes: string[]; plan_id: string; created: boolean; items: Rows<OrderRow> } {
  const planId = request.plan_id.trim();
  const claim = { key: `plan:${planId}`, requested_by: request.requested_by };
  const { orders, repeated } = commit(context, claim, (book, today) => {
    const { selected_investments: investments, currency, name: planName } = savedPlan(context.site, planId).result;
    const all = investments.map(({ asset_id, name, location, intervention_type, cost, priority_rank, year }) => ({
      asset_id,
      name,
      location,
      issue_description: `Planned work: ${intervention_type}${year ? ` in year ${year}` : ""}, ranked ${priority_rank} of ${investments.length} in ${planName ?? planId}.`,
      fault_type: null,
      ...termsInYear(request, today, year),
      estimated_downtime_hours: null,
      downtime_from: null,
      plan: { plan_id: planId, intervention_type, cost, currency },
    }));
    return all.length === 0 ? undefined : { action: "create", orders: withIds(book, all) };
  });
  const journal = journalOf(context);
  const notes = [...overlapNotes(journal.read(), orders, planId), ...journalNotes(journal)];
  if (orders.length === 0) notes.unshift("The plan funds no work, so there is nothing to order.");
  if (repeated)
    notes.unshift("This plan already has its orders, shown as they stand now. Change them with update_work_order.");
  const items = { ...rowsOf(orders, (order) => orderRow(order)), version: orders[0]?.fields.work_order_id ?? "" };
  return { notes, plan_id: planId, created: !repeated && orders.length > 0, items };
}
