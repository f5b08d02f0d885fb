/** Opens an .xlsx workbook (ECMA-376): its sheets, and the strings and formats that they share. */
import type { Hash } from "node:crypto";
import { open } from "node:fs/promises";
import { posix } from "node:path";
import { ToolError } from "../../registry/errors.js";
import type { Piece } from "../table/input.js";
import { type Format, formatOf } from "./formats.js";
import { SheetWriter, StringRuns, tooLarge } from "./sheet.js";
import { attributesOf, type XmlHandler, XmlScanner } from "./xml.js";
import { damaged, listParts, type Part, unpacked } from "./zip.js";

const MIB = 1024 * 1024;
const MAX_UNPACKED_BYTES = 512 * MIB;
/** Real sheets pack some 10 to 30 times. */
const MAX_PACKING = 200;
const PACKING_MATTERS_FROM = 16 * MIB;
const MERGE = /<(?:[\w.-]+:)?mergeCell\s+ref\s*=\s*["']([A-Z]+)(\d+):[A-Z]+(\d+)["']/g;
const MAX_SHEETS = 500;
/** How an .xls file starts, and so does a workbook that needs a password. */
const COMPOUND_FILE = "d0cf11e0";

export interface Sheet {
  name: string;
  isHidden: boolean;
  pieces(hash?: Hash): AsyncIterable<Piece>;
}

interface Relationship {
  id: string;
  /** The last word of its type, such as "worksheet". */
  type: string;
  part: string;
}

class Package {
  constructor(
    private readonly path: string,
    private readonly parts: ReadonlyMap<string, Part>,
    private readonly checkpoint: () => void,
  ) {}

  /** Yields the share that has been read, after each stretch of it. */
  async *scan(name: string, handler: XmlHandler): AsyncGenerator<number> {
    const part = this.parts.get(name);
    if (!part) throw damaged(`it has no ${name}`);
    const decoder = new TextDecoder();
    const scanner = new XmlScanner(handler);
    let done = 0;
    for await (const bytes of unpacked(this.path, part)) {
      scanner.push(decoder.decode(bytes, { stream: true }));
      done += bytes.length;
      yield done / part.bytes;
    }
    if (done === 0) throw damaged(`its ${name} is empty`);
    scanner.end();
  }

  async read(name: string, handler: XmlHandler): Promise<void> {
    for await (const _ of this.scan(name, handler)) this.checkpoint();
  }

  /** The last row of each range that is merged downward. A sheet lists them after its cells, so this looks ahead. */
  async mergesIn(name: string): Promise<Map<string, number>> {
    const part = this.parts.get(name);
    const lastRows = new Map<string, number>();
    let text = "";
    for await (const bytes of part ? unpacked(this.path, part) : []) {
      this.checkpoint();
      text = text.slice(-256) + bytes.toString("latin1");
      for (const [, first, row, last] of text.includes("mergeCell") ? text.matchAll(MERGE) : []) {
        if (Number(last) > Number(row)) lastRows.set(`${first}${row}`, Number(last));
      }
    }
    return lastRows;
  }

  /** What a part refers to, or with "" what the package itself does. */
  async relationshipsOf(name: string): Promise<Relationship[]> {
    const folder = posix.dirname(name);
    const found: Relationship[] = [];
    await this.read(posix.join(folder, "_rels", `${posix.basename(name)}.rels`), {
      open(tag, attributes) {
        if (tag !== "Relationship") return;
        const { Id: id = "", Type: type = "", Target: target = "" } = attributesOf(attributes);
        found.push({ id, type: posix.basename(type), part: posix.resolve("/", folder, target).slice(1).toLowerCase() });
      },
    });
    return found;
  }
}

async function refuseOldFormat(path: string): Promise<void> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(4)).finally(() => file.close());
  if (buffer.toString("hex") !== COMPOUND_FILE) return;
  const fix = "In Excel, remove any password, then choose File, Save As, Excel Workbook (.xlsx).";
  throw new ToolError("bad_workspace", `It is a workbook that needs a password, or an old .xls one renamed. ${fix}`);
}

/** Goes by the sizes that the archive states, which `unpacked` then holds it to. Pictures are never unpacked. */
function refuseOversized(parts: ReadonlyMap<string, Part>): void {
  const ours = [...parts].flatMap(([name, part]) => (/\.(xml|rels)$/.test(name) ? part : []));
  if (ours.reduce((sum, { bytes }) => sum + bytes, 0) > MAX_UNPACKED_BYTES) {
    throw tooLarge("The workbook unpacks past the limit of 512 MiB");
  }
  if (ours.some(({ bytes, packedBytes }) => bytes > PACKING_MATTERS_FROM && bytes > MAX_PACKING * packedBytes)) {
    throw tooLarge(`The workbook unpacks past the limit of ${MAX_PACKING} times its size`);
  }
}

async function readStrings(files: Package, name: string): Promise<string[]> {
  const strings: string[] = [];
  const runs = new StringRuns();
  await files.read(name, {
    open: (tag) => runs.open(tag),
    text: (text) => runs.text(text),
    close: (tag) => (tag === "si" ? strings.push(runs.take()) : runs.close(tag)),
  });
  return strings;
}

/** The format of each cell style. */
async function readFormats(files: Package, name: string, is1904: boolean): Promise<Format[]> {
  const codes = new Map<string | undefined, string | undefined>();
  const ids: string[] = [];
  let list = "";
  await files.read(name, {
    open(tag, attributes) {
      if (/^(numFmts|cellXfs|cellStyleXfs|dxfs)$/.test(tag)) list = tag;
      const { numFmtId: id = "0", formatCode } = attributesOf(attributes);
      if (tag === "numFmt" && list === "numFmts") codes.set(id, formatCode);
      if (tag === "xf" && list === "cellXfs") ids.push(id);
    },
  });
  return ids.map((id) => formatOf(Number(id), codes.get(id), is1904));
}

/** The sheets that hold cells, in the order of their tabs. */
export async function openWorkbook(path: string, checkpoint: () => void): Promise<Sheet[]> {
  await refuseOldFormat(path);
  const parts = await listParts(path);
  refuseOversized(parts);
  const files = new Package(path, new Map([...parts].filter(([name]) => /\.(xml|rels)$/.test(name))), checkpoint);
  const main = (await files.relationshipsOf("")).find(({ type }) => type === "officeDocument")?.part;
  if (!main) throw damaged("it holds no workbook");

  const tabs: Record<string, string | undefined>[] = [];
  let is1904 = false;
  await files.read(main, {
    open(tag, attributes) {
      if (tag === "sheet" && tabs.push(attributesOf(attributes)) > MAX_SHEETS) {
        throw tooLarge(`The workbook has over ${MAX_SHEETS} sheets`);
      }
      if (tag === "workbookPr") is1904 ||= /^(1|true)$/.test(attributesOf(attributes).date1904 ?? "");
    },
  });
  const related = await files.relationshipsOf(main);
  // Missing strings show at the first cell that needs one, but without its styles a date would pass as a number.
  const stringsPart = related.find(({ type, part }) => type === "sharedStrings" && parts.get(part)?.bytes)?.part;
  const stylesPart = related.find(({ type }) => type === "styles")?.part;
  const strings = stringsPart ? await readStrings(files, stringsPart) : [];
  const formats = stylesPart ? await readFormats(files, stylesPart, is1904) : [];

  const merges = new Map<string, Map<string, number>>();
  async function* piecesOf(part: string, hash?: Hash): AsyncGenerator<Piece> {
    if (!merges.has(part)) merges.set(part, await files.mergesIn(part));
    const writer = new SheetWriter(strings, formats, merges.get(part)!);
    let characters = 0;
    for await (const share of files.scan(part, writer)) {
      const text = writer.take();
      characters += text.length;
      if (characters > MAX_UNPACKED_BYTES) throw tooLarge("Its text unpacks past the limit of 512 MiB");
      hash?.update(text);
      yield { text, share };
    }
  }
  const taken = new Set<string>();
  return tabs.flatMap(({ name = "", state = "visible", id }) => {
    const part = related.find((each) => each.id === id && each.type === "worksheet")?.part;
    if (!part) return [];
    if (taken.has(part)) throw damaged("two sheets share their cells");
    taken.add(part);
    return { name, isHidden: state !== "visible", pieces: (hash) => piecesOf(part, hash) };
  });
}
