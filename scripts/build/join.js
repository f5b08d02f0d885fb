// Node spends longer finding and linking a small module than running it, so modules that always load together are
// joined into one file. Each one's own file then only passes its exports on, which leaves one copy of every class.
import { readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { build } from "esbuild";
import { specifierOf, targetOf } from "./modules.js";

/** `members` maps each module's path to its exported names, and `file` is the one that will hold them all. */
export async function joinModules(dist, file, members) {
  const paths = [...members.keys()];
  const pathOf = (absolute) => relative(dist, absolute).replaceAll("\\", "/");
  const exportsOf = (path, spell) => members.get(path).map((name) => spell(name, `${name}$${paths.indexOf(path)}`));
  for (const path of paths) {
    if (/^export \* from/m.test(readFileSync(join(dist, path), "utf8"))) {
      throw new Error(`${path} is joined into ${file}, so it must name what it exports, and not use export *.`);
    }
  }

  const onlyMembers = {
    name: "only members",
    setup({ onResolve, onLoad }) {
      onResolve({ filter: /^\./ }, ({ path, importer, kind }) => {
        const target = importer === "<stdin>" ? targetOf(file, path) : targetOf(pathOf(importer), path);
        if (kind === "import-statement" && members.has(target)) return { path: join(dist, target) };
        return { path: specifierOf(file, target), external: true };
      });
      // A module still finds other files from its own place.
      onLoad({ filter: /\.js$/ }, ({ path }) => {
        const ownUrl = `new URL("${specifierOf(file, pathOf(path))}", import.meta.url).href`;
        return { contents: readFileSync(path, "utf8").replaceAll("import.meta.url", ownUrl) };
      });
    },
  };
  const everyExport = paths.map(
    (path) => `export { ${exportsOf(path, (own, joined) => `${own} as ${joined}`)} } from "${specifierOf(file, path)}";`,
  );
  await build({
    absWorkingDir: dist,
    stdin: { contents: everyExport.join("\n"), resolveDir: dist },
    outfile: file,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    plugins: [onlyMembers],
  });
  for (const path of paths) {
    const names = exportsOf(path, (own, joined) => `${joined} as ${own}`).join(", ");
    writeFileSync(join(dist, path), `export { ${names} } from "${specifierOf(path, file)}";\n`);
  }
}
