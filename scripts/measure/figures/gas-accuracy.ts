/** Scores analyze_dga on labelled faults, beside the single methods that it draws on. N and ND count as wrong. */
import { join } from "node:path";
import { openDispatcher } from "assetwright";
import { referenceDataOrSkip, scratchFolder } from "../../support/folders.js";
import { readCsv } from "../../support/plain-csv.js";
import { percent, printTable, printTarget } from "../../support/report.js";

interface Case {
  label: string;
  isInspected: boolean;
  isHeldOut: boolean;
  isAboveLimit: boolean;
  answers: Record<string, string>;
}

/** IEEE C57.104-2019 table 1, for an unknown age and O2/N2 ratio. Typed here again, apart from the code under test. */
const LIMITS = { h2: 40, ch4: 20, c2h6: 15, c2h4: 50, c2h2: 2 };
const SINGLE_METHODS = ["iec_60599", "duval_triangle_1", "duval_pentagon_1"];
const FAMILIES: Record<string, string> = { PD: "PD", D1: "D", D2: "D", T1: "T", T2: "T", T3: "T" };

const dispatcher = openDispatcher({ state: scratchFolder() });
const cases: Case[] = [];
for (const [index, row] of readCsv(join(referenceDataOrSkip("dga"), "dev.csv")).entries()) {
  const gases = Object.fromEntries(Object.keys(LIMITS).map((gas) => [gas, Number(row[gas])]));
  const { structured } = await dispatcher.call("analyze_dga", gases);
  const methods = structured.methods as Record<string, { code: string }>;
  cases.push({
    label: row.label!,
    isInspected: row.source === "tc10",
    // The rule was chosen on the first, third, fifth... rows alone.
    isHeldOut: index % 2 === 1,
    isAboveLimit: Object.entries(LIMITS).some(([gas, limit]) => gases[gas]! > limit),
    answers: {
      fault: String(structured.fault),
      ...Object.fromEntries(SINGLE_METHODS.map((name) => [name, methods[name]!.code])),
    },
  });
}

function score(part: readonly Case[], method: string): { six: number; family: number; inspected: number; of: number } {
  const right = part.filter(({ answers, label }) => answers[method] === label);
  const inFamily = part.filter(({ answers, label }) => FAMILIES[answers[method]!] === FAMILIES[label]);
  const inspected = (some: readonly Case[]): number => some.filter(({ isInspected }) => isInspected).length;
  return {
    six: right.length / part.length,
    family: inFamily.length / part.length,
    inspected: inspected(right),
    of: inspected(part),
  };
}

const heldOut = cases.filter(({ isHeldOut }) => isHeldOut);
const parts = { "held-out half": heldOut, whole: cases };
printTable(
  ["Rows", "Answer", "Six classes", "Family", "IEC TC 10 cases"],
  Object.entries(parts).flatMap(([name, part]) =>
    ["fault", ...SINGLE_METHODS].map((method) => {
      const { six, family, inspected, of } = score(part, method);
      return [`${name} (${part.length})`, method, percent(six), percent(family), `${inspected} of ${of}`];
    }),
  ),
);
for (const [name, part] of Object.entries(parts)) {
  const { six, family } = score(part, "fault");
  printTarget(
    `${name}, 69% of six classes and 85% of families`,
    `${percent(six)} and ${percent(family)}`,
    six >= 0.69 && family >= 0.85,
  );
}
const { inspected } = score(cases, "fault");
printTarget("at least 88 of the inspected cases", String(inspected), inspected >= 88);
const missed = cases.filter(({ isAboveLimit, answers }) => isAboveLimit && answers.fault === "N").length;
printTarget("no fault with a gas above its limit is called N", String(missed), missed === 0);
