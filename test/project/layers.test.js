import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/command.js";

const LEAVES = ["version", "rpc"];
const LAYERS = [
  ["domain"],
  LEAVES,
  ["registry", "analysis", "workspace", "state", "jobs", "agent", "benchmark", "skillopt", "views"],
  ["tools"],
  ["cli", "index", "worker", "commands", "mcp", "http"],
];
const partOf = (file) => file.split(/[/.]/)[0];
const layerOf = (file) => LAYERS.findIndex((parts) => parts.includes(partOf(file)));

const sources = readdirSync(join(ROOT, "src"), { recursive: true })
  .filter((file) => file.endsWith(".ts"))
  .map((file) => {
    const code = readFileSync(join(ROOT, "src", file), "utf8").replace(/\/\*\*[\s\S]*?\*\/|^\s*\/\/.*/gm, "");
    const found = code.matchAll(/(?:^(?:import|export|\})[^"\n=]* from |^import |\bimport\()"([^"]+)"/gm);
    return { file: file.replaceAll("\\", "/"), code, imports: [...found].map(([, target]) => target) };
  });

test("imports flow one way, and the leaves import nothing of ours", () => {
  assert.ok(sources.flatMap(({ imports }) => imports).length > sources.length);
  for (const { file, imports } of sources) {
    assert.notEqual(layerOf(file), -1, `${file} belongs to no layer.`);
    for (const target of imports.filter((each) => each.startsWith("."))) {
      const isDown = layerOf(posix.join(posix.dirname(file), target)) <= layerOf(file);
      assert.ok(isDown && !LEAVES.includes(partOf(file)), `${file} imports ${target}.`);
    }
  }
});

test("the domain touches no file, clock, environment, process or chance", () => {
  const impure =
    /"node:|\b(process|performance|console|globalThis)\.\w|Date\.now|Date\(\)|Math\.random|import\.meta|\b(fetch|setTimeout)\(/;
  for (const { file, code } of sources.filter((each) => partOf(each.file) === "domain")) {
    assert.equal(impure.exec(code)?.[0], undefined, file);
  }
});

test("there are no runtime dependencies, and an optional peer is loaded only when it is used", () => {
  const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  assert.deepEqual(
    Object.keys(manifest).filter((key) => /dependencies/i.test(key)),
    ["peerDependencies", "peerDependenciesMeta", "devDependencies"],
  );
  const peers = Object.keys(manifest.peerDependencies);
  for (const peer of peers) assert.equal(manifest.peerDependenciesMeta[peer].optional, true, peer);
  for (const { file, code, imports } of sources) {
    for (const target of imports.filter((each) => !/^(\.|node:)/.test(each))) {
      assert.ok(peers.includes(target), `${file} imports ${target}.`);
      assert.doesNotMatch(code, new RegExp(`^import (?!type )[^"]*"${target}"`, "m"), file);
    }
  }
});
