/** Models' event streams, in both formats. A reply is known, and must come back whole however it is framed and cut. */
import assert from "node:assert/strict";
import type { Reply as ModelReply } from "../../../src/agent/model.js";
import { openModel } from "../../../src/agent/providers.js";
import type { Random } from "../../support/random.js";
import {
  attempt,
  chance,
  chunksOf,
  damagedBytes,
  damagedValue,
  type REFUSED,
  several,
  type Target,
  wordOf,
} from "../kit.js";

const WORDS = ["a", " ", "é漢😀", "\n", "\r\n", "\u2028", '"', "\\", "data: ", "[DONE]", ":"];
const ENV = { OPENAI_BASE_URL: "http://127.0.0.1/v1", ANTHROPIC_BASE_URL: "http://127.0.0.1" };

interface Reply {
  content: string;
  calls: { id: string; name: string; arguments: string }[];
}

interface Case {
  provider: "openai" | "anthropic";
  reply: Reply;
  harm: "none" | "cut" | "fields" | "bytes";
  latin1: string;
}

function openAiEvents({ content, calls }: Reply, random: Random): unknown[] {
  const chunk = (delta: object, finish_reason: string | null = null): object => ({
    choices: [{ index: 0, delta, finish_reason }],
    usage: null,
  });
  return [
    ...chunksOf(random, content).map((part) => chunk({ content: part })),
    ...calls.flatMap(({ id, name, arguments: json }, index) => [
      chunk({ tool_calls: [{ index, id, type: "function", function: { name, arguments: "" } }] }),
      ...chunksOf(random, json).map((part) => chunk({ tool_calls: [{ index, function: { arguments: part } }] })),
    ]),
    chunk({}, calls.length > 0 ? "tool_calls" : "stop"),
    { choices: [], usage: { prompt_tokens: 7, completion_tokens: 9 } },
  ];
}

function anthropicEvents({ content, calls }: Reply, random: Random): unknown[] {
  const block = (index: number, content_block: object, deltas: object[]): object[] => [
    { type: "content_block_start", index, content_block },
    ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
    { type: "content_block_stop", index },
    { type: "ping" },
  ];
  const texts = chunksOf(random, content).map((text) => ({ type: "text_delta", text }));
  return [
    { type: "message_start", message: { content: [], usage: { input_tokens: 7, output_tokens: 1 } } },
    ...block(0, { type: "text", text: "" }, texts),
    ...calls.flatMap(({ id, name, arguments: json }, index) => {
      const parts = chunksOf(random, json).map((partial_json) => ({ type: "input_json_delta", partial_json }));
      return block(index + 1, { type: "tool_use", id, name, input: {} }, parts);
    }),
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 9 } },
    { type: "message_stop" },
  ];
}

/** With the freedoms that the HTML standard gives: any line end, comments, other fields, and data over several lines. */
function streamOf(events: unknown[], random: Random): string {
  const lines = events.flatMap((event) => [
    ...several(random, 0, 2, () =>
      random.pick([": keep-alive", "id: 1", "retry: 5", "event: message", "datas: x", ""]),
    ),
    ...JSON.stringify(event, null, random.pick([0, 0, 1]))
      .split("\n")
      .map((line) => random.pick(["data: ", "data:"]) + line),
    "",
  ]);
  return random.pick(["", "\ufeff"]) + [...lines, ""].join(random.pick(["\n", "\r\n", "\r"]));
}

/** No socket is opened: `fetch` is replaced, so that the chunks are the ones chosen. */
function replyFrom(provider: string, chunks: Buffer[]): Promise<ModelReply | typeof REFUSED> {
  globalThis.fetch = async () => {
    const body = new ReadableStream({
      start(controller) {
        for (const chunk of chunks) controller.enqueue(chunk);
        controller.close();
      },
    });
    return new Response(body, { headers: { "content-type": "text/event-stream" } });
  };
  return attempt(() => openModel(provider, ENV).send({ messages: [], maxOutputTokens: 9 }, {}));
}

export default {
  generate(random): Case {
    const provider = random.pick(["openai", "anthropic"] as const);
    const harm = random.pick(["none", "cut", "fields", "bytes"] as const);
    const calls = several(random, 0, 3, (index) => ({
      id: `id${index}`,
      name: "list_assets",
      arguments: JSON.stringify({ note: wordOf(random, WORDS) }),
    }));
    const reply = { content: wordOf(random, WORDS, 12), calls };
    const events = (provider === "openai" ? openAiEvents : anthropicEvents)(reply, random);
    const sent = events.map((event) =>
      harm === "fields" && chance(random, 0.1) ? damagedValue(random, event) : event,
    );
    const whole = Buffer.from(streamOf(sent, random));
    const bytes = harm === "bytes" ? damagedBytes(random, whole) : whole;
    return {
      provider,
      reply,
      harm,
      latin1: bytes.toString("latin1", 0, harm === "cut" ? random.whole(0, bytes.length) : undefined),
    };
  },

  async check({ provider, reply, harm, latin1 }, random) {
    const bytes = Buffer.from(latin1, "latin1");
    const [whole, chunked] = [await replyFrom(provider, [bytes]), await replyFrom(provider, chunksOf(random, bytes))];
    // A call that lost its id is given a random one.
    const [first, second] = [whole, chunked].map((each) => JSON.stringify(each)?.replace(/call_\w{8}/g, ""));
    assert.equal(second, first, "Chunking changed the reply.");
    if (typeof whole === "symbol") return harm === "none" ? assert.fail("A sound stream was refused.") : "refused";
    if (harm === "fields" || harm === "bytes") return "same in chunks";
    assert.deepEqual(whole.message, { role: "assistant", ...reply });
    if (harm === "none") assert.deepEqual([whole.usage?.inputTokens, whole.usage?.outputTokens], [7, 9]);
    return "right";
  },
} satisfies Target<Case>;
