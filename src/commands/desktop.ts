/** The entry of the bundle for Claude Desktop, which is set up by variables alone. */

// For a field that was left empty, Desktop may pass the field's placeholder as its value.
for (const [name, value] of Object.entries(process.env)) {
  if (value?.startsWith("${user_config.")) delete process.env[name];
}
// Desktop's own runtime may add arguments, which the command would refuse.
process.argv.splice(2);

await import("../cli.js");

export {};
