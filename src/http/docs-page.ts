/** The /docs page: every route with its fields and a command to try. It runs no script, and loads nothing. */
import { groupBy } from "../domain/group-by.js";
import { record } from "../registry/schema.js";
import { type Field, fieldRows } from "../views/fields.js";
import { html, Markup } from "../views/markup.js";
import { REPORT_STYLE } from "../views/style.js";
import { type DocumentedRoute, operationIdOf, REFUSALS } from "./openapi.js";

const STYLE = new Markup(`${REPORT_STYLE}
main{max-width:900px}details{border-bottom:1px solid var(--rule);padding:6px 0}summary{cursor:pointer}
summary code{font-weight:600;margin-right:8px}pre{background:var(--wash);padding:10px;white-space:pre-wrap}`);

const anchorOf = (tag: string): string => tag.replace(/\W+/g, "-");

function table(caption: string, heads: string[], rows: string[][]): Markup | false {
  return (
    rows.length > 0 &&
    html`<div class="table"><table><caption>${caption}</caption>
      <thead><tr>${heads.map((head) => html`<th scope="col">${head}</th>`)}</tr></thead>
      <tbody>${rows.map((cells) => html`<tr>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table></div>`
  );
}

function fields(caption: string, schema: Field = {}): Markup | false {
  const rows = fieldRows(schema.items ?? schema, String).map(({ name, type, meaning }) => [name, type, meaning]);
  return table(schema.items ? `${caption}: a list of` : caption, ["Field", "Type", "Meaning"], rows);
}

function sampleOf(field: Field, name = ""): unknown {
  const { type, properties = {}, required = [] } = field;
  if (type === "object") return Object.fromEntries(required.map((key) => [key, sampleOf(properties[key]!, key)]));
  if (type === "array") return [sampleOf(field.items ?? {}, name)];
  const isNumber = type === "number" || type === "integer";
  return field.enum?.[0] ?? (isNumber ? (name.startsWith("budget") ? 2_000_000 : 1) : name.toUpperCase());
}

function commandFor({ method, path, open, doc }: DocumentedRoute, base: string, needsToken: boolean): string {
  return [
    `curl${method === "GET" ? "" : ` -X ${method}`} ${base}${path.replace(/\{(\w+)\}/g, (_, name) => name.toUpperCase())}`,
    needsToken && !open && '-H "Authorization: Bearer $TOKEN"',
    doc.body && `-H 'Content-Type: application/json' -d '${JSON.stringify(sampleOf(doc.body))}'`,
  ]
    .filter(Boolean)
    .join(" ");
}

function entry(route: DocumentedRoute, base: string, needsToken: boolean): Markup {
  const { summary, description, query = {}, body, result, events = {} } = route.doc;
  const { scope } = route.doc;
  return html`<details id="${operationIdOf(route)}">
    <summary><code>${route.method} ${route.path}</code> ${summary}</summary>
    <p>${description} ${scope && html`Needs the scope <code>${scope}</code>.`}</p>
    <pre>${commandFor(route, base, needsToken)}</pre>
    ${fields("Query", record(query).json)}${fields("Body", body)}${fields("Result", result)}
    ${table("Events", ["Event", "Data"], Object.entries(events))}
  </details>`;
}

export function docsPage(routes: DocumentedRoute[], base: string, schemes: Record<string, object>): string {
  const tags = [...groupBy(routes, ({ doc }) => doc.tag)];
  const ways = Object.entries(schemes).map(([name, scheme]) => [name, (scheme as Field).description ?? ""]);
  const section = ([tag, some]: [string, DocumentedRoute[]]): Markup =>
    html`<h2 id="${anchorOf(tag)}">${tag}</h2>${some.map((route) => entry(route, base, ways.length > 0))}`;
  return html`<!doctype html><html lang="en"><head><meta charset="utf-8">
    <meta name="viewport" content="width=device-width,initial-scale=1"><title>assetwright routes</title>
    <style>${STYLE}</style></head><body><main>
    <header><h1>assetwright routes</h1>
      <p>Also as <a href="${base}/openapi.json">OpenAPI 3.1</a>. A field marked ? may be absent.</p>
      <nav>${tags.map(([tag]) => html`<a href="#${anchorOf(tag)}">${tag}</a>`)}</nav></header>
    ${table("Ways to sign in", ["Name", "How"], ways) || html`<p>No sign-in is set, so every route is open on loopback.</p>`}
    ${table("A refusal is JSON, with detail and code", ["Status", "Cause"], Object.entries(REFUSALS))}
    ${tags.map(section)}
    </main></body></html>`.source;
}
