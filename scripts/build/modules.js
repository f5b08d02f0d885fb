// The compiled modules, and what each one imports. Paths are from dist/, with forward slashes.
import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { build } from "esbuild";

export function filesIn(dist, ending) {
  const files = readdirSync(dist, { recursive: true }).filter((file) => file.endsWith(ending));
  return files.map((file) => file.replaceAll("\\", "/")).sort();
}

export const targetOf = (importer, specifier) => posix.join(posix.dirname(importer), specifier);
export const specifierOf = (importer, target) =>
  posix.relative(`/${posix.dirname(importer)}`, `/${target}`).replace(/^(?!\.)/, "./");

/** The roots, and everything that they lead to. */
export function reachedFrom(roots, next) {
  const reached = new Set(roots);
  for (const each of reached) for (const other of next(each)) reached.add(other);
  return reached;
}

/** Each module's exported names, and those of our modules that it loads before it runs. */
export async function readModules(dist) {
  const { metafile } = await build({
    absWorkingDir: dist,
    entryPoints: filesIn(dist, ".js"),
    outdir: "unwritten",
    format: "esm",
    metafile: true,
    write: false,
  });
  const isOursAndStatic = ({ kind, path }) => kind === "import-statement" && path.startsWith(".");
  return new Map(
    Object.values(metafile.outputs).map(({ entryPoint, imports, exports }) => [
      entryPoint,
      { exports, imports: imports.filter(isOursAndStatic).map(({ path }) => targetOf(entryPoint, path)) },
    ]),
  );
}
