/** Writes a result as a file in the workspace's reports folder. */
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { quote, ToolError } from "../registry/errors.js";
import { allRows, type ToolContext } from "../registry/tool.js";
import { writeAtomically } from "../state/files.js";
import { toCsv } from "../views/csv.js";
import { isInside } from "../workspace/files.js";
import type { Where } from "../workspace/settings-schema.js";
import { REPORTS_FOLDER, type Site } from "../workspace/site.js";
import { listAssets } from "./assets.js";
import { triageRowShape } from "./grid/results.js";
import { openInventory } from "./inventory.js";
import { ordersExport } from "./orders/list.js";
import { openPortfolio } from "./portfolio.js";
import { assetShape, type Investment, investmentShape, type Plan, riskShape } from "./results.js";
import { analyzeRisk } from "./risks.js";
import { newestPlanId, savedPlan } from "./saved.js";

export interface ReportRequest {
  kind: "plan" | "risks" | "assets" | "work_orders" | "triage";
  plan_id?: string | undefined;
  where?: Where | undefined;
  file?: string | undefined;
  overwrite?: boolean | undefined;
}

interface Export {
  /** Names the file, and marks each row. */
  origin: string;
  columns: string[];
  rows: Record<string, unknown>[];
  notes: string[];
}

export function planExport(
  plan: Pick<Plan, "plan_id" | "currency" | "notes">,
  investments: readonly Investment[],
): Export {
  return {
    origin: plan.plan_id,
    columns: [...Object.keys(investmentShape), "currency"],
    rows: investments.map((each) => ({ ...each, currency: plan.currency })),
    notes: plan.notes,
  };
}

export function csvOf({ columns, rows, origin }: Export, demo: boolean): string {
  return toCsv(columns, rows, demo ? `${origin} (synthetic demo)` : origin);
}

async function exportOf({ kind, plan_id: planId, where }: ReportRequest, context: ToolContext): Promise<Export> {
  if (kind === "plan") {
    if (where && Object.keys(where).length > 0)
      throw new ToolError("invalid_arguments", "A plan is exported whole, so leave where out.");
    const { result } = savedPlan(context.site, planId ?? newestPlanId(context.site));
    return planExport(result, result.selected_investments);
  }
  if (kind === "work_orders") return ordersExport({ where, plan_id: planId }, context);
  if (kind === "triage") {
    const { triageFleet } = await import("./grid/triage.js");
    const { items, notes, as_of: asOf } = triageFleet(await openInventory(context), { where, list: "ranked" }, context);
    const columns = Object.keys(triageRowShape).filter((name) => !/^(transformer_id|change|.*_before)$/.test(name));
    return { origin: `triage-${asOf}`, columns, rows: allRows(items), notes };
  }
  if (kind === "risks") {
    const columns = Object.keys(riskShape).filter((name) => name !== "recommended_interventions");
    const analysis = analyzeRisk(await openPortfolio(context), { where, horizon_months: 12, fields: columns }, context);
    return { origin: analysis.analysis_id, columns, rows: allRows(analysis.risks), notes: analysis.notes };
  }
  const inventory = await openInventory(context);
  const { items, notes } = listAssets(inventory, { where, portfolio_id: "default" });
  const columns = Object.keys(assetShape).filter((name) => name !== "id");
  return { origin: `assets-${inventory.assumptions.as_of}`, columns, rows: allRows(items), notes };
}

function reportName(file: string): string {
  const name = file.replace(/^reports[/\\]/, "").replace(/\.csv$/i, "");
  // Windows keeps these names for devices, whatever the extension.
  if (/^[\p{L}\p{N}][\p{L}\p{N} _().,-]{0,99}$/u.test(name) && !/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i.test(name))
    return `${name}.csv`;
  throw new ToolError(
    "forbidden",
    `${quote(file)} is not a plain file name. Reports go only in the workspace's reports folder; give a name such as "plan-2027.csv".`,
  );
}

function reportsFolder(site: Site): string {
  const folder = join(site.output, REPORTS_FOLDER);
  if (!existsSync(folder) || isInside(realpathSync(site.output), realpathSync(folder))) return folder;
  throw new ToolError(
    "forbidden",
    "The reports folder is a link that leads outside the workspace. Replace it with a real folder.",
  );
}

export async function writeReport(
  request: ReportRequest,
  context: ToolContext,
): Promise<{ notes: string[]; file: string; path: string; rows: number }> {
  const chosenName = request.file === undefined ? undefined : reportName(request.file);
  const content = await exportOf(request, context);
  const name = chosenName ?? reportName(content.origin);
  const path = join(reportsFolder(context.site), name);
  const text = csvOf(content, context.site.demo);
  if (!request.overwrite && existsSync(path) && readFileSync(path, "utf8") !== text) {
    throw new ToolError(
      "storage_failed",
      `${REPORTS_FOLDER}/${name} exists and holds something else. Give another file name, or overwrite: true.`,
    );
  }
  context.checkpoint();
  writeAtomically(path, text);
  return { notes: content.notes, file: `${REPORTS_FOLDER}/${name}`, path, rows: content.rows.length };
}
