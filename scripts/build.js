// Compiles src/ into dist/. Plain JavaScript, because on a fresh clone nothing is installed yet.
import { execFileSync, execSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const compiler = join(root, "node_modules/typescript/bin/tsc");
const command = join(root, "dist/cli.js");

function isStale() {
  if (!existsSync(command)) return true;
  const built = statSync(command).mtimeMs;
  const sources = readdirSync(join(root, "src"), { recursive: true });
  return ["", ...sources].some((source) => statSync(join(root, "src", source)).mtimeMs > built);
}

if (!existsSync(compiler)) {
  // A global install from a git URL hands its flags down, which would install the compiler globally too.
  execSync("npm ci --include=dev --global=false --ignore-scripts --loglevel=error", {
    cwd: root,
    stdio: ["ignore", 2, 2],
  });
}
if (!process.argv.includes("--if-stale") || isStale()) {
  rmSync(join(root, "dist"), { recursive: true, force: true });
  execFileSync(process.execPath, [compiler], { cwd: root, stdio: ["ignore", 2, 2] });
  chmodSync(command, 0o755);
}
