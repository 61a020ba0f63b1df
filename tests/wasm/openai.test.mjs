// The chat service against an endpoint on loopback. It runs where the package is installed.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";

import { checkReply, openAIChat, runAgent } from "hornbook";

const AGENT = {
  entry: "in",
  nodes: [
    { id: "in", type: "input", next: "llm" },
    { id: "llm", type: "llm", config: { model: "m" }, next: "out" },
    { id: "out", type: "output", config: { text: "{{llm.content}}" } },
  ],
};
const piece = (content) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\r\n\r\n`;

async function endpoint(t, status, type, body) {
  const heard = [];
  const server = createServer(async (request, response) => {
    heard.push({ key: request.headers.authorization, ...(await json(request)) });
    response.writeHead(status, { "Content-Type": type, Connection: "close" }).end(body);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close());
  const chat = openAIChat({ baseURL: `http://127.0.0.1:${server.address().port}/v1`, apiKey: "sk-test" });
  return { heard, services: { chat } };
}

test("a reply streams", async (t) => {
  const { heard, services } = await endpoint(t, 200, "text/event-stream", `${piece("Olá ")}${piece("there")}data: [DONE]`);
  const pieces = [];
  const onEvent = ({ kind, text }) => kind === "reply_piece" && pieces.push(text);
  const { output } = await runAgent(AGENT, { input: "hi", stream: true, services, onEvent });
  assert.deepEqual([output.text, pieces.length, heard[0].stream, heard[0].key], ["Olá there", 2, true, "Bearer sk-test"]);
});

test("a stream that is cut short is no reply", async (t) => {
  const { services } = await endpoint(t, 200, "text/event-stream", piece("Half"));
  await assert.rejects(runAgent(AGENT, { input: "hi", stream: true, services }), /in the middle/);
});

test("an error keeps its text, without the key", async (t) => {
  const { services } = await endpoint(t, 401, "application/json", '{"error": "sk-test is wrong"}');
  await assert.rejects(runAgent(AGENT, { input: "hi", services }), /HTTP 401\. \[key\] is wrong/);
});

test("a reviewer passes a reply", async (t) => {
  const body = JSON.stringify({ choices: [{ message: { content: "PASS" } }] });
  const { heard, services } = await endpoint(t, 200, "application/json", body);
  const { outcome, text } = await checkReply("What did you try?", { reviewer: "reader", services });
  assert.deepEqual([outcome, text, heard[0].model], ["passed", "What did you try?", "reader"]);
});
