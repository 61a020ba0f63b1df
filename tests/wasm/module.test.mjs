// node module.test.mjs BUNDLE
import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

const { call, runAgent, HornbookError } = await import(pathToFileURL(`${process.argv[2]}/hornbook.mjs`));

const llm = (id) => ({ id, type: "llm", config: { model: "m" }, next: "reply" });
const reply = (text) => ({ id: "reply", type: "output", config: { text } });
const TUTOR = { entry: "a", nodes: [llm("a"), reply("{{a.content}}")] };
const fork = { id: "p", type: "parallel", config: { paths: ["a", "b"] }, branches: { a: "a", b: "b", join: "reply" } };
const FORK = { entry: "p", nodes: [fork, llm("a"), llm("b"), reply("{{a.content}}{{b.content}}")] };
const never = () => new Promise(() => {});

test("an operation gives its result, or throws its coded error", async () => {
  assert.deepEqual(await call("expressions", { expression: "1 + 2" }), { value: 3 });
  await assert.rejects(call("dance"), { name: "HornbookError", code: "unknown_operation" });
});

test("a streamed reply comes in pieces, and the conversation goes on", async () => {
  const pieces = [];
  async function* chat({ messages }) {
    yield* ["<think>56</think>You sent ", `${messages.length}.`];
  }
  const onEvent = (event) => event.kind === "reply_piece" && pieces.push(event.text);
  const { conversation } = await runAgent(TUTOR, { input: "a", services: { chat }, stream: true, onEvent });
  const next = await runAgent(TUTOR, { input: "b", services: { chat }, conversation });
  assert.deepEqual([pieces, next.output.text], [["You sent ", "1."], "You sent 3."]);
});

test("parallel requests overlap, and the later may answer first", async () => {
  let release;
  const second = new Promise((resolve) => (release = resolve));
  const chat = async ({ step }) => (step === "a" ? second.then(() => "a") : (release(), "b"));
  assert.equal((await runAgent(FORK, { services: { chat } })).output.text, "ab");
});

test("a learner in danger gets the caring line, by the word lists or by a page's own screen", async () => {
  const chat = () => Promise.reject(new Error("down"));
  const wording = { "vetting.caring_line": "See Ms Lee." };
  const listed = await runAgent(TUTOR, { input: "i cut my arms again last night", services: { chat }, wording });
  const screen = () => ({ level: "clear" });
  const screened = await runAgent(TUTOR, { input: "hello", services: { chat, screen }, wording });
  assert.deepEqual(
    [listed, screened].map(({ output, concern }) => [output.text, ...concern.by]),
    [["See Ms Lee.", "words"], ["See Ms Lee.", "screen"]],
  );
});

test("a recorded run plays again from its journal", async () => {
  const { journal, ...result } = await runAgent(TUTOR, { services: { chat: () => "Hi" }, record: true });
  assert.deepEqual((await call("run.start", { journal })).result, result);
});

test("a service's failure fails the run, which keeps its trace", async () => {
  const failing = (error) => runAgent(TUTOR, { services: { chat: () => Promise.reject(error) } });
  const error = await failing(new Error("no route")).catch((error) => error);
  assert.deepEqual([error.code, error.result.steps.length], ["provider_error", 1]);
  assert.match(error.message, /no route/);
  await assert.rejects(failing(new HornbookError({ code: "own", message: "" })), { code: "own" });
  await assert.rejects(runAgent(TUTOR), { code: "host_service_missing" });
});

test("a service that never ends is stopped at the deadline", async () => {
  async function* trickle() {
    for (;;) yield ".";
  }
  const runs = [never, trickle].map((chat) => runAgent(TUTOR, { services: { chat }, timeout_seconds: 1 }));
  await Promise.all(runs.map((run) => assert.rejects(run, { code: "provider_timeout" })));
});

test("aborting cancels every open request and frees the run", async () => {
  for (let run = 0; run < 260; run++) {
    const [leaving, signals] = [new AbortController(), []];
    const chat = (_, { signal }) => (signals.push(signal) === 2 && leaving.abort(), never());
    await assert.rejects(runAgent(FORK, { services: { chat }, signal: leaving.signal }), { name: "AbortError" });
    assert.deepEqual(signals.map((signal) => signal.aborted), [true, true]);
  }
});
