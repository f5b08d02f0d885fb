/** The text form of any result. It is made from the structured form alone, so the two always say the same. */

import { onceIfFrozen } from "../registry/frozen.js";
import { isRecord } from "../rpc.js";
import { plainText } from "./text.js";

type Fields = Record<string, unknown>;

const NEEDS_ESCAPING = /[^ -~]|[\\|<*`\]]/;

function escaped(text: string): string {
  return NEEDS_ESCAPING.test(text) ? plainText(text).replace(/[\\|<*`]|(?<=\])\(/g, "\\$&") : text;
}

function separatorAfter(item: unknown): string {
  if (isRecord(item)) return "; ";
  return typeof item === "string" && item.endsWith(".") ? " " : ", ";
}

function inline(value: unknown): string {
  if (typeof value === "string") return escaped(value);
  if (typeof value === "number") {
    return String(Number.isInteger(value) || Math.abs(value) >= 1e5 ? Math.round(value) : Number(value.toPrecision(6)));
  }
  if (Array.isArray(value)) return value.length === 0 ? "none" : value.map(inline).join(separatorAfter(value[0]));
  if (!isRecord(value)) return String(value ?? "n/a");
  let fields = "";
  for (const key in value) {
    if (value[key] !== undefined) fields += `${fields && ", "}${escaped(key)}: ${inline(value[key])}`;
  }
  return fields ? `(${fields})` : "none";
}

function table(rows: Fields[]): string {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const line = (cells: string[]): string => `| ${cells.join(" | ")} |\n`;
  const body = rows.map((row) => line(columns.map((column) => (row[column] === undefined ? "" : inline(row[column])))));
  return line(columns.map(escaped)) + line(columns.map(() => "---")) + body.join("");
}

const isNested = (value: unknown): boolean => isRecord(value) || (Array.isArray(value) && isRecord(value[0]));

function block(fields: Fields, heading: string): string {
  let facts = "";
  let sections = "";
  for (const key in fields) {
    const value = fields[key];
    if (value === undefined || key === "notes" || (key === "next_cursor" && value === null)) continue;
    // Deeper than this, a heading for each small object would bury the figures.
    if (isRecord(value) && Object.keys(value).length > 0 && (heading === "##" || Object.values(value).some(isNested))) {
      const body = heading === "##" ? topSection(value) : block(value, `${heading}#`);
      sections += `\n${heading} ${escaped(key)}\n\n${body}`;
    } else if (Array.isArray(value) && isRecord(value[0])) {
      sections += `\n${heading} ${escaped(key)}\n\n${table(value as Fields[])}`;
    } else facts += `- ${escaped(key)}: ${inline(value)}\n`;
  }
  const notes = Array.isArray(fields.notes) ? fields.notes.map((note) => `> ${inline(note)}\n\n`).join("") : "";
  return notes + facts + sections;
}

const topSection = onceIfFrozen((fields: Fields) => block(fields, "###"));

export function toMarkdown(result: Fields): string {
  return block(result, "##");
}
