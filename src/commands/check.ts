import type { Description } from "../analysis/configure.js";
import { openDispatcher } from "../tools/index.js";
import { checkText } from "../views/check.js";
import type { Invocation } from "./arguments.js";
import { commonOptions } from "./options.js";
import { callForAll } from "./pages.js";

export async function run(invocation: Invocation): Promise<number> {
  const dispatcher = openDispatcher({ ...commonOptions(invocation), toolsets: ["workspace"] });
  const description = await callForAll<Description>(dispatcher, "describe_workspace", {});
  console.log(invocation.flags.json ? JSON.stringify(description, null, 2) : checkText(description));
  return description.sources.length === 0 || description.sources.some(({ status }) => status === "unread") ? 1 : 0;
}
