import type { Subject } from "../analysis/reports.js";
import type { Structured } from "../registry/tool.js";
import { noteLines } from "../views/terminal.js";
import { plainText } from "../views/text.js";
import { type Invocation, textFlag, UsageError } from "./arguments.js";
import { destinationOf, openExporter } from "./exports.js";
import { commonOptions } from "./options.js";
import { asUsageError } from "./pages.js";
import { pairsOf } from "./pairs.js";
import { makePlan, planCallOf, plannedFrom } from "./plan-call.js";
import { NEW_PLAN_FLAGS } from "./planning-commands.js";

function subjectOf(invocation: Invocation): Subject {
  const [kind = "plan", planId] = [textFlag(invocation, "kind"), textFlag(invocation, "plan")];
  if (kind !== "plan" && kind !== "risks" && kind !== "triage")
    throw new UsageError("--kind is plan, risks or triage.");
  if (planId && kind !== "plan") throw new UsageError(`--kind ${kind} has no plan, so leave --plan out.`);
  return { kind, plan_id: planId, where: pairsOf(invocation, "where") as Subject["where"] };
}

export async function run(invocation: Invocation): Promise<number> {
  const { dispatcher, render } = openExporter(invocation);
  let subject = subjectOf(invocation);
  const newPlanFlag = NEW_PLAN_FLAGS.find((flag) => invocation.flags[flag] !== undefined);
  if (newPlanFlag && (subject.plan_id || subject.kind !== "plan"))
    throw new UsageError(`--${newPlanFlag} is for a new plan, so leave --${subject.plan_id ? "plan" : "kind"} out.`);
  const call = newPlanFlag ? planCallOf(invocation) : undefined;
  const out = textFlag(invocation, "out");
  if (!out && commonOptions(invocation).readOnly)
    throw new UsageError("--read-only stores nothing, so say where the report goes with --out FILE.");
  const destination = out ? await destinationOf(out, "html", dispatcher) : undefined;

  if (call) {
    const plan = await makePlan(dispatcher, call);
    subject = { kind: "plan", plan_id: plan.plan_id, planned: plannedFrom(dispatcher, call, plan) };
  }
  let written: Structured;
  if (destination) {
    const { notes, text, rows } = await render(subject, destination.format);
    written = { notes, file: out, path: destination.write(text), rows };
  } else {
    const { planned: _, ...args } = subject;
    const result = await dispatcher
      .call("write_report", { ...args, format: "html", overwrite: true })
      .catch(asUsageError);
    written = result.structured;
  }
  const lines = [...noteLines(written.notes ?? []), `Wrote ${plainText(String(written.path))}`];
  console.log(invocation.flags.json ? JSON.stringify(written, null, 2) : lines.join("\n"));
  return 0;
}
