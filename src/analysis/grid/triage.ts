/** Ranks a fleet on its oil samples. */
import { type Day, dayOfIso, isoOf, yearOf } from "../../domain/calendar.js";
import { inServiceOn } from "../../domain/risk/asset.js";
import { byUrgency, URGENCIES, type Urgency } from "../../domain/transformer/assess.js";
import { ToolError } from "../../registry/errors.js";
import type { InferShape } from "../../registry/schema.js";
import { type Rows, rowsOf } from "../../registry/tool.js";
import { counted } from "../../views/text.js";
import type { Monitor } from "../../workspace/cache.js";
import type { Where } from "../../workspace/settings-schema.js";
import { compileWhere, explainNoMatch, type Field } from "../../workspace/where.js";
import { numberField } from "../asset-fields.js";
import { warningNotes } from "../caveats.js";
import type { Inventory } from "../inventory.js";
import { verdictOn } from "./assessment.js";
import { type Part, partsOf, whyNoSamples } from "./condition.js";
import { labVerdictOn } from "./lab.js";
import type { triageRowShape, triageShape } from "./results.js";
import { unitLabel } from "./units.js";

export interface TriageRequest {
  where?: Where | undefined;
  since?: string | undefined;
  list: "ranked" | "out_of_service" | "unassessable";
}

export type TriageRow = InferShape<typeof triageRowShape>;
export type Triage = InferShape<typeof triageShape> & { notes: string[] };
type Change = NonNullable<TriageRow["change"]>;

interface Unit {
  asset: number;
  list: TriageRequest["list"];
  /** The main tank, or else the compartment that most needs attention. */
  lead: Part | undefined;
  others: Part[];
  before: Part | undefined;
  /** Unsampled for years while the rest of the fleet was sampled, so perhaps long gone. */
  isForgotten?: boolean;
}

const MOST_APART = 50;
const MOST_COMPARTMENTS = 15;
const FORGOTTEN_DAYS = 5 * 365;
const URGENCY_ORDER = Object.keys(URGENCIES) as Urgency[];
const needsAttention = ({ assessment }: Part): boolean =>
  URGENCY_ORDER.indexOf(assessment.urgency) <= URGENCY_ORDER.indexOf("investigate");

/** The IEEE status; for equipment that has none, the status that its urgency answers to. */
function tierOf(part: Part): number {
  const { status, urgency } = part.assessment;
  if (status !== "unknown") return status;
  return urgency === "routine" ? 1 : urgency === "urgent" || urgency === "immediate" ? 3 : 2;
}

const mostUrgentFirst = (a: Part, b: Part): number => tierOf(b) - tierOf(a) || byUrgency(a.assessment, b.assessment);

/** At one status and urgency, a finding of this year comes before one of twenty years ago. */
function byRank({ lead: a, isForgotten: aIsOld }: Unit, { lead: b, isForgotten: bIsOld }: Unit): number {
  const isLevel = tierOf(a!) === tierOf(b!) && a!.assessment.urgency === b!.assessment.urgency;
  return (isLevel && Number(aIsOld) - Number(bIsOld)) || mostUrgentFirst(a!, b!);
}

function unitOf(inventory: Inventory, asset: number, since: Day | undefined): Unit {
  const inService = inServiceOn(inventory.workspace.fleet.asset(asset), inventory.asOf);
  const parts = partsOf(inventory, asset).filter(
    ({ name, samples }) => name === "main_tank" || samples.at(-1)!.partInService,
  );
  const [lead, ...others] = parts[0]?.name === "main_tank" ? parts : parts.sort(mostUrgentFirst);
  const isAssessable = lead !== undefined && lead.assessment.urgency !== "unknown";
  const before =
    since === undefined ? undefined : partsOf(inventory, asset, since).find(({ name }) => name === lead?.name);
  return {
    asset,
    list: !inService ? "out_of_service" : isAssessable ? "ranked" : "unassessable",
    lead,
    others,
    before,
  };
}

function changeOf({ lead, before }: Unit): Change {
  if (lead?.assessment.lastSampled === before?.assessment.lastSampled) return "not_resampled";
  if (!lead || before?.assessment.lastSampled === undefined || before.assessment.urgency === "unknown") return "new";
  const urgencyOf = ({ assessment }: Part): number => URGENCY_ORDER.indexOf(assessment.urgency);
  const worsening = tierOf(lead) - tierOf(before) || urgencyOf(before) - urgencyOf(lead);
  return worsening > 0 ? "worse" : worsening < 0 ? "better" : "same";
}

function reasonOf({ lead, others, list, isForgotten }: Unit): string {
  const own = lead?.assessment.reason ?? "No oil sample is on file.";
  const elsewhere = others.filter(needsAttention).map(({ name }) => name);
  const sentences = [
    list === "out_of_service" && "Out of service.",
    own,
    elsewhere.length > 0 && `Also check its ${elsewhere.join(" and ")}.`,
    isForgotten &&
      list === "ranked" &&
      `That was in ${yearOf(lead!.assessment.lastSampled!)}: confirm that it is still in service.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

function rowOf(inventory: Inventory, unit: Unit, hasSince: boolean): TriageRow {
  const { asset, lead, before } = unit;
  const unsampled = {
    compartment: "main_tank",
    status: "unknown",
    fault: "ND",
    urgency: "unknown",
    last_sample_date: null,
    next_sample_date: inventory.assumptions.as_of,
    overdue: false,
  } as const;
  const lab = lead && labVerdictOn(lead);
  return {
    ...unitLabel(inventory, asset),
    ...(lead ? verdictOn(lead) : unsampled),
    reason: reasonOf(unit),
    lab_verdict: lab ? [lab.verdict, lab.diagnosis].filter(Boolean).join(" ") : null,
    lab_agrees: lab?.agrees ?? null,
    ...(hasSince && {
      change: changeOf(unit),
      status_before: before?.assessment.status ?? "unknown",
      fault_before: before?.assessment.fault ?? "ND",
    }),
  };
}

function countBy<T>(items: readonly T[], keys: readonly string[], keyOf: (item: T) => unknown): Record<string, number> {
  return Object.fromEntries(keys.map((key) => [key, items.filter((item) => String(keyOf(item)) === key).length]));
}

function fleetUnits(
  inventory: Inventory,
  since: string | undefined,
  monitor: Monitor,
): { units: Map<number, Unit>; notes: string[] } {
  const { fleet, samplesOf } = inventory.workspace;
  const { assets, notes } = inventory.select({}, "existing");
  const sinceDay = since === undefined ? undefined : dayOfIso(since);
  const units = new Map<number, Unit>();
  for (const asset of assets) {
    if (samplesOf(asset).length === 0 && fleet.asset(asset).assetClass !== "transformer") continue;
    monitor.checkpoint();
    units.set(asset, unitOf(inventory, asset, sinceDay));
  }
  const sampled = [...units.values()].filter(({ lead }) => lead?.assessment.lastSampled !== undefined);
  const newest = sampled.reduce((latest, { lead }) => Math.max(latest, lead!.assessment.lastSampled!), -Infinity);
  for (const unit of sampled) unit.isForgotten = newest - unit.lead!.assessment.lastSampled! > FORGOTTEN_DAYS;
  if (Number.isFinite(newest) && inventory.asOf - newest > 365) {
    notes.push(
      `The newest sample is from ${isoOf(newest)}, so every unit is overdue. For the fleet as it stood then, set the assumption as_of.`,
    );
  }
  if (units.size > 0) return { units, notes };
  throw new ToolError(
    "bad_workspace",
    `No oil sample was read, and the lab's export must be in the workspace folder. ${whyNoSamples(inventory)}`,
  );
}

function selected(
  inventory: Inventory,
  units: ReadonlyMap<number, Unit>,
  { where = {}, since }: TriageRequest,
  notes: string[],
): Unit[] {
  const ofUnit = (cell: (unit: Unit) => string | boolean | undefined): Field => ({
    cell: (asset) => cell(units.get(asset)!) ?? null,
  });
  const status = numberField((asset) => Number(units.get(asset)!.lead?.assessment.status) || undefined);
  const ours = Object.entries({
    status: { ...status, cell: (asset: number) => status.cell(asset) ?? "unknown" },
    fault: ofUnit(({ lead }) => lead?.assessment.fault),
    urgency: ofUnit(({ lead }) => lead?.assessment.urgency),
    overdue: ofUnit(({ lead }) => lead?.assessment.overdue),
    lab_agrees: ofUnit(({ lead }) => (lead && labVerdictOn(lead)?.agrees) ?? undefined),
    ...(since !== undefined && { change: ofUnit(changeOf) }),
  });
  const fields = new Map([
    ...ours,
    ...[...inventory.fields].filter(([name]) => !ours.some(([taken]) => taken === name)),
  ]);
  const matches = compileWhere(fields, where);
  const chosen = [...units.values()].filter(({ asset }) => matches(asset));
  if (chosen.length === 0) notes.push(explainNoMatch(fields, where, [...units.keys()]));
  return chosen;
}

export function triageFleet(
  inventory: Inventory,
  request: TriageRequest,
  monitor: Monitor,
): Triage & { items: Rows<TriageRow> } {
  const { since } = request;
  const asOf = inventory.assumptions.as_of;
  if (since !== undefined && since > asOf)
    throw new ToolError("invalid_arguments", `since must not be after as_of, ${asOf}.`);
  const fleet = inventory.workspace.memo.get(`triage ${inventory.key} ${since}`, () =>
    fleetUnits(inventory, since, monitor),
  );
  const notes = [...fleet.notes];
  const units = selected(inventory, fleet.units, request, notes);
  const inList = (list: Unit["list"]): Unit[] => units.filter((unit) => unit.list === list);
  const ranked = inList("ranked").sort(byRank);
  const assessments = ranked.map(({ lead }) => lead!.assessment);

  const apart = (list: Unit["list"]): Triage["out_of_service"] => {
    const all = inList(list);
    if (all.length > MOST_APART)
      notes.push(
        `${list} shows ${MOST_APART} of ${counted(all.length, "unit")}; list: "${list}" pages through them all.`,
      );
    return all.slice(0, MOST_APART).map((unit) => ({
      ...inventory.label(unit.asset),
      reason: list === "out_of_service" ? "Out of service." : reasonOf(unit),
    }));
  };
  const compartments = units
    .flatMap(({ asset, list, others }) =>
      list === "out_of_service" ? [] : others.filter(needsAttention).map((part) => ({ asset, part })),
    )
    .sort((a, b) => mostUrgentFirst(a.part, b.part));
  if (compartments.length > MOST_COMPARTMENTS)
    notes.push(
      `compartments_to_check shows the worst ${MOST_COMPARTMENTS} of ${compartments.length}; each unit's reason names its own.`,
    );

  const lists = { out_of_service: apart("out_of_service"), unassessable: apart("unassessable") };
  return {
    notes: [...notes, ...warningNotes(inventory.workspace.warnings.filter(({ field }) => field !== "condition"))],
    as_of: asOf,
    method: "IEEE C57.104-2019 status, then urgency; each unit's own trend where that standard does not apply",
    counts: {
      ...countBy(units, ["ranked", "out_of_service", "unassessable"], ({ list }) => list),
      overdue: assessments.filter(({ overdue }) => overdue).length,
    },
    by_status: countBy(assessments, ["3", "2", "1", "unknown"], ({ status }) => status),
    by_urgency: countBy(
      assessments,
      URGENCY_ORDER.filter((urgency) => urgency !== "unknown"),
      ({ urgency }) => urgency,
    ),
    ...(since !== undefined && {
      since,
      by_change: countBy(ranked, ["worse", "better", "same", "new", "not_resampled"], changeOf),
    }),
    items: rowsOf(request.list === "ranked" ? ranked : inList(request.list), (unit) =>
      rowOf(inventory, unit, since !== undefined),
    ),
    compartments_to_check: compartments.slice(0, MOST_COMPARTMENTS).map(({ asset, part }) => ({
      ...inventory.label(asset),
      compartment: part.name,
      urgency: part.assessment.urgency,
      reason: part.assessment.reason,
    })),
    ...lists,
  };
}
