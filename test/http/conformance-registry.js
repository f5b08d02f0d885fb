/** The fixtures that the official conformance suite asks a server to have. They are offered in tests only. */
import { setTimeout as sleep } from "node:timers/promises";
import { defineTool, schema, ToolError } from "../../dist/index.js";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==";
const SILENCE = "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";

const text = (words) => ({ type: "text", text: words });
const image = { type: "image", data: PIXEL, mimeType: "image/png" };
const embedded = (uri) => ({ type: "resource", resource: { uri, mimeType: "text/plain", text: "Embedded." } });

const tool = (name, facts = {}) =>
  defineTool({
    name,
    title: name,
    toolset: "test",
    description: `The fixture ${name}.`,
    scope: null,
    effect: "read",
    usesData: false,
    input: {},
    output: { done: schema.flag() },
    run: async () => ({ done: true }),
    ...facts,
  });

async function inSteps(_args, { progress }) {
  for (const step of ["start", "middle", "end"]) {
    progress(step);
    await sleep(50);
  }
  return { done: true };
}

const tools = [
  tool("test_simple_text"),
  tool("test_image_content", { attach: () => [image] }),
  tool("test_audio_content", { attach: () => [{ type: "audio", data: SILENCE, mimeType: "audio/wav" }] }),
  tool("test_embedded_resource", { attach: () => [embedded("test://embedded-resource")] }),
  tool("test_multiple_content_types", { attach: () => [image, embedded("test://mixed-content-resource")] }),
  tool("test_error_handling", { run: () => Promise.reject(new ToolError("conflict", "It always fails.")) }),
  tool("test_tool_with_progress", { run: inSteps }),
  tool("test_missing_capability", { clientCapability: "sampling" }),
  tool("test_streaming_elicitation", { run: inSteps }),
  tool("test_logging_tool", { run: inSteps }),
];

const resource = (uri, mimeType, read) => ({ uri, name: uri, description: "A fixture.", mimeType, read });
const resources = [
  resource("test://static-text", "text/plain", async () => ({ text: "Some text." })),
  resource("test://static-binary", "image/png", async () => ({ blob: PIXEL })),
  resource("test://template/{id}/data", "application/json", async ({ id }) => ({ text: JSON.stringify({ id }) })),
];

const prompt = (name, names, content) => ({
  name,
  description: "A fixture.",
  input: Object.fromEntries(names.map((each) => [each, schema.text(each)])),
  content,
});
const prompts = [
  prompt("test_simple_prompt", [], () => [text("A prompt.")]),
  prompt("test_prompt_with_arguments", ["arg1", "arg2"], ({ arg1, arg2 }) => [text(`${arg1} and ${arg2}`)]),
  prompt("test_prompt_with_embedded_resource", ["resourceUri"], ({ resourceUri }) => [embedded(resourceUri)]),
  prompt("test_prompt_with_image", [], () => [image, text("What is this?")]),
];

export const registry = { tools, resources, prompts };
