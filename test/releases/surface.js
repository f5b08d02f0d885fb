/** All that a program can be written against, and what would break such a program. */
import { PassThrough } from "node:stream";
import { COMMANDS, COMMON_FLAGS } from "../../dist/commands/arguments.js";
import * as library from "../../dist/index.js";
import { ask } from "../support/http.js";
import { pipe, request } from "../support/mcp.js";
import { folderWith } from "../support/workspace.js";

const byKey = (items, entry) => Object.fromEntries(items.map(entry));
const withoutWords = (schema) =>
  schema &&
  JSON.parse(
    JSON.stringify(schema, (key, value) => (key === "description" && typeof value === "string" ? undefined : value)),
  );
const kindsOf = (flags) =>
  byKey(Object.entries(flags), ([name, { value, multiple }]) => [name, multiple ? "list" : value ? "text" : "switch"]);

function routeOf({ parameters = [], requestBody, responses }) {
  const query = parameters.filter((each) => each.in === "query");
  const required = query.filter((each) => each.required).map(({ name }) => name);
  return withoutWords({
    query: { type: "object", properties: byKey(query, ({ name, schema }) => [name, schema]), required },
    input: requestBody?.content["application/json"]?.schema,
    output: responses[200].content?.["application/json"]?.schema,
  });
}

async function routes() {
  const env = { ASSETWRIGHT_API_KEYS: "a-key-that-opens-nothing:viewer" };
  const app = library.createApp({ demoAuth: true, env, state: folderWith(), log: new PassThrough().resume() });
  const { paths } = (await ask(`${await app.listen(0)}/openapi.json`)).body;
  await app.close();
  const operations = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ name: `${method.toUpperCase()} ${path}`, operation })),
  );
  // A tool's schemas are held once, under its name.
  return byKey(operations, ({ name, operation }) => [name, name.includes("/v1/tools/") ? {} : routeOf(operation)]);
}

export async function currentSurface() {
  const lists = ["tools", "prompts", "resources", "resources/templates"];
  const { byId } = pipe(lists.map((list) => request(list, `${list}/list`)));
  const { tools, prompts, resources, resourceTemplates } = Object.assign({}, ...lists.map((list) => byId[list].result));
  const needs = (name) => {
    const { toolset, scope } = library.allTools.find((tool) => tool.name === name);
    return { toolset, scope };
  };
  return {
    tools: byKey(tools, ({ name, inputSchema, outputSchema }) => [
      name,
      { ...needs(name), input: withoutWords(inputSchema), output: withoutWords(outputSchema) },
    ]),
    prompts: byKey(prompts, (prompt) => [prompt.name, byKey(prompt.arguments, ({ name }) => [name, true])]),
    resources: byKey([...resources, ...resourceTemplates], (each) => [each.uri ?? each.uriTemplate, each.mimeType]),
    flags: byKey(Object.entries(COMMANDS), ([name, { flags }]) => [name, kindsOf({ ...COMMON_FLAGS, ...flags })]),
    routes: await routes(),
    exports: byKey(Object.entries(library), ([name, value]) => [name, typeof value]),
  };
}

const optionsOf = (schema) =>
  schema.anyOf?.flatMap(optionsOf) ?? [schema.type].flat().map((type) => ({ ...schema, type }));

/** Why some value of `narrow` is not one of `wide`. In a result, a field may be added, but never dropped. */
function misfits(narrow, wide, path, isResult) {
  return optionsOf(narrow).flatMap((from) => {
    const fits = ({ type }) =>
      type === undefined || type === from.type || (type === "number" && from.type === "integer");
    const tried = optionsOf(wide)
      .filter(fits)
      .map((to) => differences(from, to, path, isResult));
    return tried.length === 0 ? [`${path} changed its type`] : tried.some((each) => each.length === 0) ? [] : tried[0];
  });
}

function differences(narrow, wide, path, isResult) {
  const [before, now] = isResult ? [wide, narrow] : [narrow, wide];
  const lost = Object.keys(before.properties ?? {}).filter((key) => !now.properties?.[key]);
  const kept = Object.keys(before.properties ?? {}).filter((key) => !lost.includes(key));
  const lowest = (schema) => schema.minimum ?? schema.exclusiveMinimum ?? -Infinity;
  const highest = (schema) => schema.maximum ?? schema.maxItems ?? Infinity;
  return [
    ...lost.map((key) => `${path}.${key} is gone`),
    ...(wide.required ?? [])
      .filter((key) => !narrow.required?.includes(key) && !lost.includes(key))
      .map((key) => `${path}.${key} is now ${isResult ? "optional" : "required"}`),
    ...kept.flatMap((key) => misfits(narrow.properties[key], wide.properties[key], `${path}.${key}`, isResult)),
    ...(narrow.items && wide.items ? misfits(narrow.items, wide.items, `${path}[]`, isResult) : []),
    wide.enum && !narrow.enum?.every((value) => wide.enum.includes(value)) && `${path} changed its values`,
    (lowest(wide) > lowest(narrow) || highest(wide) < highest(narrow)) && `${path} changed its range`,
    "default" in before && before.default !== now.default && `${path} changed its default`,
  ].filter(Boolean);
}

/** Where `now` no longer holds all that `before` did. `schemas` says that input, query and output are JSON Schemas. */
export function breaks(before, now, path = "", schemas = false) {
  if (now === undefined) return [`${path} is gone`];
  if (typeof before !== "object" || before === null || typeof now !== "object" || now === null) {
    return before === now ? [] : [`${path} was ${JSON.stringify(before)}, and is ${JSON.stringify(now)}`];
  }
  if (Array.isArray(before) && before.length !== now.length)
    return [`${path} had ${before.length} items, and has ${now.length}`];
  return Object.entries(before).flatMap(([key, value]) => {
    const at = `${path}${path && "."}${key}`;
    if (!schemas || !now[key] || typeof value !== "object") return breaks(value, now[key], at, schemas);
    if (key === "output") return misfits(now[key], value, at, true);
    return key === "input" || key === "query" ? misfits(value, now[key], at, false) : breaks(value, now[key], at, true);
  });
}
