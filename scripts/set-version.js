// `npm version` runs this, to copy the new version into server.json.
import { readFileSync, writeFileSync } from "node:fs";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const file = new URL("../server.json", import.meta.url);
writeFileSync(file, readFileSync(file, "utf8").replaceAll(/"version": "[^"]*"/g, `"version": "${version}"`));
