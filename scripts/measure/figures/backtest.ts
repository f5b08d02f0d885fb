/** Fits on Kitchener's breaks up to a date, and scores the ranking on the five years after it. */
import assert from "node:assert/strict";
import { join } from "node:path";
import { openDispatcher } from "assetwright";
import { referenceDataOrSkip, scratchFolder } from "../../support/folders.js";
import { readCsv } from "../../support/plain-csv.js";
import { fixed, percent, printTable, printTarget } from "../../support/report.js";

interface Pipe {
  id: string;
  km: number;
  /** As the file spells it, year first, so that text order is date order. */
  installed: string;
  laterBreaks: number;
}

const YEARS = 5;
const SLICES = [0.05, 0.1, 0.2];
const workspace = referenceDataOrSkip("water");
const dispatcher = openDispatcher({ workspace, state: scratchFolder() });
const mains = readCsv(join(workspace, "Water_Mains.csv"));
const breaks = readCsv(join(workspace, "Water_Main_Breaks.csv"));

const yearOf = (date: string): number => Number(date.slice(0, 4));
const sum = (pipes: readonly Pipe[], term: (pipe: Pipe) => number): number =>
  pipes.reduce((total, pipe) => total + term(pipe), 0);

function pipesLaidBefore(cut: number): Pipe[] {
  const pipes = new Map<string, Pipe>();
  for (const { WATMAINID: id, INSTALLATION_DATE: installed, Shape__Length: metres } of mains) {
    if (installed && yearOf(installed) < cut)
      pipes.set(id!, { id: id!, km: Number(metres) / 1000, installed, laterBreaks: 0 });
  }
  for (const { ASSETID, BREAK_TYPE, STATUS, INCIDENT_DATE } of breaks) {
    const pipe = pipes.get(ASSETID!);
    const year = yearOf(INCIDENT_DATE!);
    if (pipe && BREAK_TYPE === "MAIN" && STATUS === "REPAIR COMPLETED" && year >= cut && year < cut + YEARS)
      pipe.laterBreaks++;
  }
  return [...pipes.values()];
}

async function expectedBreaks(cut: number): Promise<Map<string, number>> {
  const expected = new Map<string, number>();
  const assumptions = { as_of: `${cut - 1}-12-31` };
  const args = { horizon_months: 12 * YEARS, assumptions, fields: ["expected_failures"], limit: 1000 };
  let cursor: unknown;
  do {
    const { structured } = await dispatcher.call("capital_analyze_risk", { ...args, cursor });
    for (const risk of structured.risks as { asset_id: string; expected_failures: number }[]) {
      expected.set(risk.asset_id, risk.expected_failures);
    }
    cursor = structured.next_cursor;
  } while (cursor);
  return expected;
}

/** The share of later breaks in the highest-scoring `slice` of length. Tied pipes share the credit by length. */
function captured(pipes: readonly Pipe[], score: (pipe: Pipe) => number, slice: number): number {
  const ties = new Map<number, Pipe[]>();
  for (const pipe of pipes) {
    const key = Number(score(pipe).toPrecision(12));
    if (!ties.get(key)?.push(pipe)) ties.set(key, [pipe]);
  }
  let kmLeft = slice * sum(pipes, (pipe) => pipe.km);
  let caught = 0;
  for (const [, tied] of [...ties].sort(([a], [b]) => b - a)) {
    if (kmLeft <= 0) break;
    const km = sum(tied, (pipe) => pipe.km);
    caught += Math.min(1, kmLeft / km) * sum(tied, (pipe) => pipe.laterBreaks);
    kmLeft -= km;
  }
  return caught / sum(pipes, (pipe) => pipe.laterBreaks);
}

async function backtest(cut: number): Promise<{ shares: number[]; error: number }> {
  const pipes = pipesLaidBefore(cut);
  const expected = await expectedBreaks(cut);
  for (const { id } of pipes) assert.equal(typeof expected.get(id), "number", `Pipe ${id} has no forecast.`);
  const actual = sum(pipes, (pipe) => pipe.laterBreaks);
  const predicted = sum(pipes, (pipe) => expected.get(pipe.id)!);
  const sharesBy = (score: (pipe: Pipe) => number): number[] => SLICES.map((slice) => captured(pipes, score, slice));
  const shares = sharesBy((pipe) => expected.get(pipe.id)! / pipe.km);
  const byAge = sharesBy((pipe) => cut - yearOf(pipe.installed));
  printTable(
    [
      `${cut}-${cut + YEARS - 1}: ${fixed(pipes.length)} pipes, ${actual} breaks`,
      ...SLICES.map((slice) => `Worst ${percent(slice, 0)}`),
      "Predicted breaks",
    ],
    [
      ["assetwright", ...shares.map((share) => percent(share)), fixed(predicted)],
      ["age alone", ...byAge.map((share) => percent(share)), ""],
    ],
  );
  return { shares, error: predicted / actual - 1 };
}

await backtest(2013);
const { shares, error } = await backtest(2018);
printTarget("at least 47% of 2018-2022 breaks in the worst 10% of length", percent(shares[1]!), shares[1]! >= 0.47);
printTarget("at least 70% in the worst 20%", percent(shares[2]!), shares[2]! >= 0.7);
printTarget("predicted total within 15%", percent(error), Math.abs(error) <= 0.15);
