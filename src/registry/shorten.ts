/** Keeps one huge cell from filling a model's context. */
import { onceIfFrozen } from "./frozen.js";
import type { Structured } from "./tool.js";

export const LONGEST_TEXT = 1000;
export const SHORTENED_NOTE =
  'Texts over 1,000 characters are shortened, and end in "[cut from N characters]". `assetwright call` gives them whole.';

export function cutText(text: string, longest = LONGEST_TEXT): string {
  if (text.length <= longest) return text;
  // Half of a surrogate pair is not text.
  const start = text.slice(0, longest).replace(/[\ud800-\udbff]$/, "");
  return `${start}... [cut from ${text.length} characters]`;
}

function holdsLongText(value: unknown): boolean {
  if (typeof value === "string") return value.length > LONGEST_TEXT;
  if (typeof value !== "object" || value === null) return false;
  return Array.isArray(value) ? value.some(holdsLongText) : fieldsHoldLongText(value as Structured);
}

const fieldsHoldLongText = onceIfFrozen((fields: Structured): boolean => {
  for (const key in fields) if (key.length > LONGEST_TEXT || holdsLongText(fields[key])) return true;
  return false;
});

/** A copy with every long text cut, or the value itself if it has none. */
export function shortened(value: unknown): unknown {
  if (!holdsLongText(value)) return value;
  if (typeof value === "string") return cutText(value);
  if (Array.isArray(value)) return value.map(shortened);
  return Object.fromEntries(Object.entries(value as object).map((entry) => entry.map(shortened)));
}

export function withShortTexts(result: Structured, notesField: string): Structured {
  const short = shortened(result) as Structured;
  if (short === result) return result;
  const { [notesField]: notes = [], ...rest } = short;
  return { [notesField]: [...(notes as string[]), SHORTENED_NOTE], ...rest };
}
