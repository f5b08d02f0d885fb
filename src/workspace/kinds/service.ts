/** Whether each asset of a register is still in service. Funding work on an abandoned pipe is a fault that no one forgives. */
import { wordsOf } from "../../domain/vocabulary.js";
import { quote } from "../../registry/errors.js";
import type { Source } from "../source.js";
import type { Column } from "../table/column.js";
import { readHeader } from "./headers.js";

const OUT =
  /\b(abandon\w*|aban|abn|abnd|retired|removed|replaced|inactive|decommission\w*|demolished|disposed|scrapped|salvaged|proposed|planned|future|dead|(out of|not in) (service|use)|not (active|operating))\b/;
/** What a status begins with settles it: "Active - replacement planned" is active. */
const IN =
  /^(active|act|in (service|use|operation)|inservice|operat\w+|existing|live|installed|commissioned|complete\w*|as built|open|energi[sz]ed|current|online|ok|to be)\b/;
const YES = /^(true|yes|y|t|1|1 0)$/;
const NO = /^(false|no|n|f|0|0 0)$/;
/** A flag that is set for the assets that are out. */
const OUT_FLAG = /^(is)?(abandoned|retired|removed|inactive)(flag|yn)?$/;

function verdictOn(cell: string, column: Column): boolean | undefined {
  const words = wordsOf(cell);
  const { key } = readHeader(column.header);
  // In a column headed "status", 0 and 1 are codes whose meaning we don't know.
  if (!key.endsWith("status") && (YES.test(words) || NO.test(words))) return YES.test(words) !== OUT_FLAG.test(key);
  return IN.test(words) ? true : OUT.test(words) ? false : undefined;
}

/** 0 for out of service and 1 for in. Any column that says out is believed, and a status that we don't know is asked about. */
export function readInService(source: Source<"assets">): Float64Array | undefined {
  const flags = source.isConfigured("in_service")
    ? []
    : source.unmapped.filter(
        ({ header }) => OUT_FLAG.test(readHeader(header).key) || /^(life ?cycle ?)?status$/.test(wordsOf(header)),
      );
  const columns = [source.column("in_service") ?? [], flags].flat();
  if (columns.length === 0) return undefined;

  const inService = new Float64Array(source.rows).fill(Number.NaN);
  for (const column of columns) {
    const verdicts = source.parseEach(column, (cell) => verdictOn(cell, column) ?? null);
    const cellsWith = (verdict: boolean | null): string[] =>
      [...new Set(column.values.filter((_, code) => verdicts[code] === verdict))].slice(0, 6);
    const [out, unknown] = [cellsWith(false), cellsWith(null)];
    if (out.length > 0) source.report.infer(`${column.header}: ${out.map(quote).join(", ")} means out of service.`);
    if (unknown.length > 0 && !(column.header in (source.entry.where ?? {}))) {
      const fix = `If not, keep only the live assets with "where": {${quote(column.header)}: [...]} in the file's entry; if so, add "columns": {"in_service": null}.`;
      source.report.warn(`${column.header}: ${unknown.map(quote).join(", ")} is taken to mean in service. ${fix}`);
    }
    for (let row = 0; row < source.rows; row++) {
      const verdict = verdicts[column.codes[row]!];
      if (verdict !== undefined && inService[row] !== 0) inService[row] = Number(verdict ?? true);
    }
  }
  return inService;
}
