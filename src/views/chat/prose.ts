/** A model's Markdown as markup. Links, images and HTML stay text, since a file's text could have steered them. */
import { type Content, html, type Markup } from "../markup.js";
import type { Passage } from "./events.js";

/** Private-use characters, which carry each mark through the parsing. */
const [OPEN, CLOSE] = ["\ue000", "\ue001"];
const INLINE = /(\ue000[^\ue001]*\ue001|`[^`]+`|\*\*[^*]+\*\*|\*[^*\s][^*]*\*)/;
const ITEM = /^(\s*)(?:[-*+•]|(\d{1,3})[.)])\s+(.*)/;

function inline(text: string): Content {
  return text.split(INLINE).map((part, index) => {
    if (index % 2 === 0) return part;
    const inner = part.slice(1, -1);
    if (part.startsWith(OPEN)) return html`<mark>${inner}<small>(unverified)</small></mark>`;
    if (part.startsWith("`")) return html`<code>${inline(inner)}</code>`;
    return part.startsWith("**") ? html`<b>${inline(part.slice(2, -2))}</b>` : html`<em>${inline(inner)}</em>`;
  });
}

function tableOf(lines: string[]): Markup {
  const cellsOf = (line: string): string[] =>
    line
      .trim()
      .replace(/^\||\|$/g, "")
      .split("|");
  const rows = lines.filter((line) => !/^[\s|:-]+$/.test(line)).map(cellsOf);
  const cells = (row: string[], isHead: boolean): Content =>
    row.map((cell) => (isHead ? html`<th scope="col">${inline(cell)}</th>` : html`<td>${inline(cell)}</td>`));
  return html`<div class="table"><table>${rows.map((row, at) => html`<tr>${cells(row, at === 0)}</tr>`)}</table></div>`;
}

function listOf(lines: string[]): Markup {
  const items = lines.map((line) => ITEM.exec(line)!);
  const shown = items.map(([, indent, , text]) => html`<li${indent && html` class="sub"`}>${inline(text!)}</li>`);
  return items[0]![2] ? html`<ol start="${items[0]![2]}">${shown}</ol>` : html`<ul>${shown}</ul>`;
}

const linesOf = (lines: string[]): Content => lines.map((line, at) => [at > 0 && html`<br>`, inline(line)]);

const BLOCKS: [start: RegExp, draw: (lines: string[]) => Content][] = [
  [/^\s*(```.*|[-*_]{3,}\s*)?$/, () => undefined],
  [/^\s*\|/, tableOf],
  [/^\s*\d{1,3}[.)]\s+/, listOf],
  [/^\s*[-*+•]\s+/, listOf],
  [/^#{1,6} /, (lines) => lines.map((line) => html`<h3>${inline(line.replace(/^#+ /, ""))}</h3>`)],
  [/^/, (lines) => html`<p>${linesOf(lines)}</p>`],
];

function withMarks({ text, unverified }: Passage): string {
  const clean = text.replace(/[\ue000\ue001]/g, " ");
  const marked = unverified.map(
    ({ start, end }, at) => clean.slice(unverified[at - 1]?.end ?? 0, start) + OPEN + clean.slice(start, end) + CLOSE,
  );
  return marked.join("") + clean.slice(unverified.at(-1)?.end ?? 0);
}

export function prose(passage: Passage): Markup {
  const runs: { kind: number; lines: string[] }[] = [];
  for (const line of withMarks(passage).split(/\r\n|[\n\r\u2028\u2029]/)) {
    const kind = BLOCKS.findIndex(([start]) => start.test(line));
    if (runs.at(-1)?.kind === kind) runs.at(-1)!.lines.push(line);
    else runs.push({ kind, lines: [line] });
  }
  return html`${runs.map(({ kind, lines }) => BLOCKS[kind]![1](lines))}`;
}
