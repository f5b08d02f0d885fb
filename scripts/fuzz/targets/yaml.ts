/** Configs. What the yaml package writes must be read back, and what we read of a damaged one must be what it reads. */
import assert from "node:assert/strict";
import YAML from "yaml";
import { parseYaml } from "../../../src/skillopt/config/yaml.js";
import type { Random } from "../../support/random.js";
import { attempt, chance, damagedText, REFUSED, several, type Target, wordOf } from "../kit.js";

const LETTERS = [..."abkz é漢#:-,[]{}'\"\\/&*!|>%@?=~\t", "yes", "null", "true", "http://h/p", " #", ": ", "- "];
const SYNTAX = [...LETTERS, "\n", "\n  ", "\n- ", "&a ", "*a", "<<: ", "|\n", ">-\n", "---\n", "...\n", "1", "\\u00e9"];
const BY_HAND = [
  "x: &a\n  p: 1\n  q: [2]\nz: &b {p: 3, r: 4}\none:\n  q: 5\n  <<: *a\ntwo:\n  <<: [*b, *a]\n  d: [*b]\n",
  "a: &a |\n  first\n\n    deeper\n  - b: c # d\nb: *a\nc:\n- >-\n  one\n  two\n\n  three\n- |+\n  kept\n\n- 2\n",
];
/** Where we follow PyYAML, or keep text: y and n, dates, base 60, exponents, odd zeros and `[-]`. And tabs on empty lines. */
const DIFFERS_ON_PURPOSE =
  /(?<![a-z])[yn](?![a-z])|\d[:-]\d|(?<![a-z])e[-+]?\d|(?<![\d.])0[\d_]|(?<![\w.])\.(?![\w.])|[-+]\.\d|[ ,[{]-[,\]}]|^ *\t\s*(#|$)/im;

function documentOf(random: Random, depth: number): unknown {
  const word = (): string => wordOf(random, LETTERS, 4);
  const inner = (): unknown => documentOf(random, depth - 1);
  const scalars = [word, word, () => random.whole(-8000, 8000) / 8, () => random.pick([true, false, null])];
  const list = (): unknown => several(random, 0, 3, inner);
  const map = (): unknown => Object.fromEntries(several(random, 0, 3, () => [`k${word()}`, inner()]));
  return random.pick<() => unknown>(depth > 0 ? [...scalars, list, map, map] : scalars)();
}

/** Our keys are always the text that was written, where the package would turn `yes` or `1.50` into another. */
function peer(text: string): unknown {
  const document = YAML.parseDocument(text, { version: "1.1", uniqueKeys: false, logLevel: "silent" });
  // PyYAML takes the lines of a flow list or map at any indent, and so do we.
  if (document.errors.some(({ message }) => /^Flow .* sufficiently indented/.test(message))) return undefined;
  if (document.errors[0]) assert.fail(`Read, though it is not YAML: ${document.errors[0].message}`);
  YAML.visit(document, {
    Pair(_, { key }) {
      if (YAML.isScalar(key) && key.source !== "<<") key.value = key.source;
    },
  });
  return document.toJS();
}

export default {
  generate(random) {
    const value = { first: documentOf(random, 3), second: documentOf(random, 2) };
    const written = YAML.stringify(value, {
      ...{ version: "1.1", lineWidth: 0, blockQuote: false, indent: random.whole(2, 4) },
      indentSeq: chance(random, 0.5),
      collectionStyle: random.pick(["any", "any", "flow"] as const),
      defaultStringType: random.pick(["PLAIN", "PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE"] as const),
    });
    if (chance(random, 0.8)) return { text: damagedText(random, random.pick([written, written, ...BY_HAND]), SYNTAX) };
    return { value, text: written.replaceAll("\n", () => random.pick(["\n", "\r\n", " # [\n", "\n\n", "\n# a: b\n"])) };
  },

  async check({ text, value }) {
    const ours = await attempt(() => parseYaml(text, "config.yaml"));
    if (value) assert.deepEqual(ours, value);
    if (ours === REFUSED) return "refused";
    const theirs = text.length > 50_000 || DIFFERS_ON_PURPOSE.test(text) ? undefined : peer(text.replace(/\n?$/, "\n"));
    if (theirs === undefined) return "not compared";
    assert.deepEqual(ours, theirs);
    return "right";
  },
} satisfies Target<{ text: string; value?: object }>;
