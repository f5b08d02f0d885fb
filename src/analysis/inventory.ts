/** The workspace's assets under one set of assumptions: how to name them, find them and choose among them. */
import { type Day, dayOfIso } from "../domain/calendar.js";
import { type Asset, existsOn, inServiceOn } from "../domain/risk/asset.js";
import type { Assumptions } from "../domain/risk/assumptions.js";
import { type Valuation, valuer } from "../domain/risk/valuation.js";
import { didYouMean, quote, ToolError } from "../registry/errors.js";
import type { ToolContext } from "../registry/tool.js";
import { counted } from "../views/text.js";
import { resolveAssumptions } from "../workspace/assumptions.js";
import type { GivenAssumptions, Where } from "../workspace/settings-schema.js";
import { compileWhere, explainNoMatch, type Fields } from "../workspace/where.js";
import type { Workspace } from "../workspace/workspace.js";
import { assetFields } from "./asset-fields.js";
import type { Label } from "./results.js";

export interface Choice {
  asset_ids?: readonly string[] | undefined;
  where?: Where | undefined;
}

export interface Selection {
  /** In id order. */
  assets: Int32Array;
  /** What was left out, or why nothing matched. */
  notes: string[];
}

const UNKNOWN = "unknown";
const MOST_OFFERED = 10;

export class Inventory {
  readonly assumptions: Assumptions;
  readonly asOf: Day;
  /** Ours first, then the files' own columns. */
  readonly fields: Fields;
  readonly valuationOf: (asset: Asset) => Valuation;

  constructor(
    readonly workspace: Workspace,
    /** Tells this inventory's results from those under other assumptions. */
    readonly key: string,
    whatIf: GivenAssumptions,
  ) {
    this.assumptions = resolveAssumptions([...workspace.assumptions, whatIf]);
    this.asOf = dayOfIso(this.assumptions.as_of);
    this.valuationOf = valuer(this.assumptions);
    const ours = assetFields(this);
    this.fields = new Map([...ours, ...[...workspace.register.ownFields].filter(([header]) => !ours.has(header))]);
  }

  typeOf(index: number): string {
    const { register, fleet } = this.workspace;
    return register.text("type", index) ?? (fleet.asset(index).assetClass === "transformer" ? "transformer" : UNKNOWN);
  }

  failuresOnRecord(index: number): readonly Day[] {
    return this.workspace.fleet.failureDays(index).filter((day) => day <= this.asOf);
  }

  label(index: number): Label {
    const { register, borrowedLocation } = this.workspace;
    const place = register.text("location", index) ?? borrowedLocation(index);
    const [lat, lon] = [register.number("lat", index), register.number("lon", index)];
    return {
      asset_id: register.ids[index]!,
      name: register.text("name", index) ?? this.#description(index, place),
      location: place ?? (lat === undefined || lon === undefined ? UNKNOWN : `${lat}, ${lon}`),
    };
  }

  /** For an asset that the files don't name: "150 mm CI water main on Oak St". */
  #description(index: number, place: string | undefined): string {
    const { register, fleet } = this.workspace;
    const diameter = register.number("diameter_mm", index);
    const isTransformer = fleet.asset(index).assetClass === "transformer";
    const words = [
      diameter && `${Math.round(diameter)} mm`,
      register.text("material", index),
      isTransformer ? "Transformer" : (register.text("type", index)?.replaceAll("_", " ") ?? "asset"),
      // A street and a size tell pipes apart, but one site has many pumps or transformers.
      !(place && diameter) && (this.fields.get("designation")?.cell(index) ?? register.ids[index]),
      place && `${diameter ? "on" : "at"} ${place}`,
    ];
    return words.filter(Boolean).join(" ");
  }

  /** By id, name or serial number. */
  find(reference: string): number {
    const { register } = this.workspace;
    this.#requireAssets();
    const byId = register.withId(reference.trim());
    if (byId !== undefined) return byId;

    const named = register.named(reference);
    const names = (): string[] => register.ids.map((_, index) => this.label(index).name);
    const lower = reference.trim().toLowerCase();
    const isPhrase = lower.includes(" ");
    const matches =
      named.length > 0 || !isPhrase
        ? named
        : names().flatMap((name, index) => (name.toLowerCase() === lower ? index : []));
    if (matches.length === 1) return matches[0]!;
    if (matches.length > 1) {
      const ids = matches.slice(0, 10).map((index) => `${quote(register.ids[index])} (${this.label(index).location})`);
      throw new ToolError(
        "not_found",
        `${quote(reference)} is ambiguous: it names ${counted(matches.length, "asset")}. Give one id, such as ${ids.join(", ")}.`,
      );
    }
    const hint =
      this.#withWords(reference) ||
      didYouMean(reference, register.ids) ||
      didYouMean(reference, new Set(register.texts.name));
    throw new ToolError("not_found", `There is no asset ${quote(reference)}.${hint} capital_get_assets lists them.`);
  }

  /** Offers the assets whose name and location hold every word, as "Radnor T1-B" does. A part is too little to act on. */
  #withWords(reference: string): string {
    const { register } = this.workspace;
    const wordsIn = (text: string): string[] => text.toLowerCase().match(/[^\s,]+/g) ?? [];
    const wanted = [...new Set(wordsIn(reference))];
    if (!/\p{L}/u.test(reference)) return "";
    const matches: Label[] = [];
    for (let index = 0; index < register.count && matches.length <= MOST_OFFERED; index++) {
      const label = this.label(index);
      const words = wordsIn(`${label.name} ${label.location}`);
      if (wanted.every((word) => words.includes(word))) matches.push(label);
    }
    const offered = matches.slice(0, MOST_OFFERED).map(({ asset_id, name }) => `${quote(asset_id)} (${quote(name)})`);
    const more = matches.length > MOST_OFFERED ? " and more" : "";
    return matches.length > 0 ? ` Those words are in: ${offered.join(", ")}${more}.` : "";
  }

  /** Assets installed after `as_of` don't exist yet. Those out of service count only in a list of assets. */
  select({ asset_ids: given, where = {} }: Choice, state: "existing" | "in_service", fields = this.fields): Selection {
    const { fleet, register } = this.workspace;
    this.#requireAssets();
    const ids = given ?? [];
    const named =
      ids.length > 0
        ? Int32Array.from(new Set(ids.map((id) => this.find(id)))).sort()
        : new Int32Array(register.count).map((_, index) => index);
    const matching = Object.keys(where).length > 0 ? named.filter(compileWhere(fields, where)) : named;
    const counts = state === "existing" ? existsOn : inServiceOn;
    const absent: number[] = [];
    const assets = matching.filter((index) => counts(fleet.asset(index), this.asOf) || !absent.push(index));

    const notes = matching.length === 0 ? [explainNoMatch(fields, where, named)] : [];
    if (given?.length === 0) notes.push("asset_ids is empty, which is read as no limit on the assets.");
    if (absent.length > 0) {
      const examples = absent.slice(0, ids.length > 0 ? 20 : 3).map((index) => quote(register.ids[index]));
      const why = state === "existing" ? "not yet installed" : "out of service or not yet installed";
      notes.push(
        `Left out as ${why} on ${this.assumptions.as_of}: ${counted(absent.length, "asset")}, such as ${examples.join(", ")}.`,
      );
    }
    return { assets, notes };
  }

  #requireAssets(): void {
    if (this.workspace.register.count > 0) return;
    const problems = this.workspace.warnings.slice(0, 3).map(({ text }) => ` ${text}`);
    const fix =
      "Put a CSV file with a row for each asset in the workspace folder; describe_workspace says what was found there.";
    throw new ToolError("bad_workspace", `No assets were read. ${fix}${problems.join("")}`);
  }
}

export function inventoryOf(workspace: Workspace, whatIf: GivenAssumptions = {}): Inventory {
  const key = JSON.stringify(whatIf);
  return workspace.memo.get(`inventory ${key}`, () => new Inventory(workspace, key, whatIf));
}

export async function openInventory(context: ToolContext, whatIf?: GivenAssumptions): Promise<Inventory> {
  return inventoryOf(await context.workspace(), whatIf);
}
