/** The user's files at one moment, read and joined. It never changes: a changed file makes a new one. */
import { dayOfIso } from "../domain/calendar.js";
import type { Fleet } from "../domain/risk/asset.js";
import { ToolError } from "../registry/errors.js";
import { fleetOf, typingOf } from "./fleet.js";
import { readAssetTable } from "./kinds/assets.js";
import { EventLog, type Failure, readFailureTable } from "./kinds/failures.js";
import { suggestColumns } from "./kinds/hints.js";
import { assetsNamedBy, type OptionRow, readOptionTable } from "./kinds/options.js";
import { borrowedLocations } from "./locations.js";
import { Memo } from "./memo.js";
import { openSource } from "./open-source.js";
import { Register } from "./register.js";
import type { Report, Warning } from "./report.js";
import type { Settings } from "./settings.js";
import type { GivenAssumptions, Kind } from "./settings-schema.js";
import type { Source } from "./source.js";
import { Stack } from "./stack.js";
import type { Table } from "./table/read.js";
import type { Fields } from "./where.js";

export interface ReadFile {
  report: Report;
  /** Unset where the report already says why there is none. */
  table: Table | undefined;
}

/** The rows of every table of one kind, with the files' own columns by the same index. */
export interface Records<Row> {
  rows: readonly Row[];
  ownFields: Fields;
}

export interface Workspace {
  /** A hash of the files' contents and the settings. */
  version: string;
  reports: readonly Report[];
  /** Problems that bear on every answer. */
  warnings: readonly Warning[];
  /** Those of them that are about assetwright.json, and so in no file's report. */
  settingsWarnings: readonly string[];
  /** The assumptions that apply before any what-if: what the files imply, then what is saved. */
  assumptions: readonly GivenAssumptions[];
  register: Register;
  fleet: Fleet;
  failures: Records<Failure>;
  options: Records<OptionRow>;
  optionsOf(asset: number): readonly OptionRow[] | undefined;
  borrowedLocation(asset: number): string | undefined;
  /** Fits, rankings and plans made from these files. They go when the files change. */
  memo: Memo;
}

/** One bad file must not take the others down. */
function isolated<T>(report: Report, read: () => T | undefined): T[] {
  try {
    const result = read();
    return result === undefined ? [] : [result];
  } catch (error) {
    if (!(error instanceof ToolError) || error.code === "cancelled") throw error;
    report.reject("unread", error.message);
    return [];
  }
}

function recordsOf<Row extends { row: number }>(tables: readonly { source: Source; rows: Row[] }[]): Records<Row> {
  const stack = new Stack(tables.map(({ source }) => source));
  const origins = tables.flatMap(({ rows }, index) => rows.map(({ row }) => stack.originOf(index, row)));
  return { rows: tables.flatMap(({ rows }) => rows), ownFields: stack.ownFields((record) => origins[record]!) };
}

/** The currency that the files' money is marked in, unless one is set. A column in any other is reported. */
function settleCurrency(sources: readonly Source[], configured: string | undefined): string {
  const marked = sources.flatMap((source) =>
    [...source.currencies].flatMap(([header, marks]) => [...marks].map((mark) => ({ source, header, mark }))),
  );
  const first = marked.find(({ mark }) => /^[A-Z]{3}$/.test(mark));
  if (first && !configured) first.source.report.infer(`The currency is ${first.mark}, as ${first.header} is marked.`);
  const currency = configured ?? first?.mark ?? "USD";
  const usesSign = (sign: string): boolean =>
    sign === "$" ? !["EUR", "GBP"].includes(currency) : sign === "¥" && ["JPY", "CNY"].includes(currency);
  for (const { source, header, mark } of marked.filter(({ mark }) => mark !== currency && !usesSign(mark))) {
    source.report.warn(
      `${header} has amounts in ${mark}, which are taken as ${currency} unconverted. Convert them, or set the assumption currency.`,
    );
  }
  return currency;
}

export function buildWorkspace(
  files: readonly ReadFile[],
  settings: Settings,
  asOf: string,
  checkpoint: () => void,
): Omit<Workspace, "version"> {
  const sources = files.flatMap(({ table, report }) =>
    isolated(report, () => table && openSource(table, report, dayOfIso(asOf))),
  );
  const readEach = <K extends Kind, T>(kind: K, read: (source: Source<K>) => T): T[] =>
    sources.flatMap((source) => {
      checkpoint();
      const isWanted = source.kind === kind && source.report.status !== "unread";
      return isWanted ? isolated(source.report, () => read(source as Source<K>)) : [];
    });

  const hasRegister = sources.some(({ kind }) => kind === "assets");
  const assetTables = hasRegister ? readEach("assets", readAssetTable) : readEach("options", assetsNamedBy);
  const register = new Register(assetTables, checkpoint);
  const typing = typingOf(register);
  const log = new EventLog();
  const failureTables = readEach("failures", (source) =>
    readFailureTable(source, register, (asset) => typing(asset).assetClass, log),
  );
  const optionTables = readEach("options", (source) => readOptionTable(source, register));
  const failures = recordsOf(failureTables.map(({ source, failures: rows }) => ({ source, rows })));
  const options = recordsOf(optionTables.map(({ source, options: rows }) => ({ source, rows })));
  const optionsByAsset = new Map<number, OptionRow[]>();
  for (const option of options.rows) {
    if (!optionsByAsset.get(option.asset)?.push(option)) optionsByAsset.set(option.asset, [option]);
  }

  for (const source of sources) if (source.report.status !== "unread") suggestColumns(source);
  for (const { report, mapped, unmapped } of sources) {
    report.columns = Object.fromEntries([...mapped].map(([field, { header }]) => [field, header]));
    report.otherColumns = unmapped.map(({ header }) => header);
  }
  const currency = settleCurrency(sources, settings.assumptions.currency);
  const reports = files.map(({ report }) => report);
  return {
    reports,
    warnings: [...settings.warnings.map((text) => ({ text })), ...reports.flatMap(({ warnings }) => warnings)],
    settingsWarnings: settings.warnings,
    assumptions: [{ as_of: asOf, currency }, settings.assumptions],
    register,
    fleet: fleetOf(register, failures.rows),
    failures,
    options,
    optionsOf: (asset) => optionsByAsset.get(asset),
    borrowedLocation: borrowedLocations(register, failureTables),
    memo: new Memo(),
  };
}
