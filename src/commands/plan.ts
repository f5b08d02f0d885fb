import { readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Description } from "../analysis/configure.js";
import { csvOf, planExport } from "../analysis/reports.js";
import type { Plan, RiskRow } from "../analysis/results.js";
import type { Dispatcher } from "../registry/dispatcher.js";
import { quote } from "../registry/errors.js";
import { writeAtomically } from "../state/files.js";
import { openDispatcher } from "../tools/index.js";
import { EXPORT_MARK } from "../views/csv.js";
import { planText } from "../views/plan.js";
import { statOf } from "../workspace/files.js";
import { absolutePath, locateSite, SETTINGS_FILE } from "../workspace/site.js";
import { parseQuantity } from "../workspace/table/numbers.js";
import { MONEY } from "../workspace/table/units.js";
import { type Invocation, textFlag, UsageError } from "./arguments.js";
import { commonOptions } from "./options.js";
import { asUsageError, callForAll } from "./pages.js";
import { pairsOf } from "./pairs.js";

const TOP_RISKS = 5;

function budgetOf(invocation: Invocation): number {
  const given = textFlag(invocation, "budget");
  const quantity = parseQuantity(given ?? "");
  const budget = quantity
    ? quantity.withDot * (quantity.unit === "" ? 1 : (MONEY.get(quantity.unit) ?? Number.NaN))
    : Number.NaN;
  if (budget > 0) return Number(budget.toPrecision(15));
  throw new UsageError(
    `--budget needs an amount above zero, such as 2000000 or 2M${given === undefined ? "" : `, not ${quote(given)}`}.`,
  );
}

async function refuseToReplaceInput(dispatcher: Dispatcher, path: string): Promise<void> {
  if (!statOf(path)) return;
  const { workspace, sources } = await callForAll<Description>(dispatcher, "describe_workspace", {});
  const isTarget = (file: string): boolean =>
    Boolean(statOf(join(workspace, file))?.size) &&
    realpathSync.native(join(workspace, file)) === realpathSync.native(path);
  const source = sources.find(({ file }) => isTarget(file));
  if (!source && !isTarget(SETTINGS_FILE)) return;
  // A file that the user told us to ignore is still theirs. Only our own export may go.
  const [header = ""] = source?.status === "ignored" ? readFileSync(path, "utf8").split(/[\r\n]/, 1) : [];
  if (!header.includes(EXPORT_MARK)) throw new UsageError(`--out would replace ${path}, which is one of your files.`);
}

export async function run(invocation: Invocation): Promise<number> {
  const options = commonOptions(invocation);
  const dispatcher = openDispatcher({ ...options, toolsets: ["workspace", "capital"] });
  const { flags } = invocation;
  const scope = {
    where: pairsOf(invocation, "where"),
    assumptions: pairsOf(invocation, "assumptions"),
    horizon_months: flags["horizon-months"],
  };
  const args = {
    ...scope,
    budget: budgetOf(invocation),
    objective: flags.objective,
    must_include: flags["must-include"],
    exclude: flags.exclude,
    name: flags.name,
  };
  const out = textFlag(invocation, "out");
  if (out && /\.(xlsx?|json|html?|pdf)$/i.test(out))
    throw new UsageError("--out writes CSV, so give a name that ends in .csv.");
  if (out) await refuseToReplaceInput(dispatcher, absolutePath(out));

  const plan = await callForAll<Plan & { saved: boolean }>(dispatcher, "capital_optimize_investments", args).catch(
    asUsageError,
  );
  if (out)
    writeAtomically(absolutePath(out), csvOf(planExport(plan, plan.selected_investments), locateSite(options).demo));
  if (flags.json) console.log(JSON.stringify(plan, null, 2));
  else {
    const { structured } = await dispatcher.call("capital_analyze_risk", { ...scope, limit: TOP_RISKS });
    console.log(planText(plan, structured.risks as RiskRow[]) + (out ? `\nWrote ${out}.` : ""));
  }
  return 0;
}
