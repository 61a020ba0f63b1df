// Hornbook for browsers and node. The kernel decides; this module only carries JSON to it
// and serves its requests with the host's functions. The types are in hornbook.d.mts.

import { HornbookError } from "./errors.mjs";

export { HornbookError };
export { openAIChat } from "./openai.mjs";

const LONGEST_ANSWER = 16 * 1024 * 1024;
// Named here, so that a bundler leaves it out of the page.
const IN_NODE = "./kernel.mjs";

let loading;

export function loadHornbook({ onProgress } = {}) {
  loading ??= openDoor(onProgress).then(
    (callText) => ({ callText, call, runAgent, checkReply }),
    (cause) => {
      loading = undefined;
      const message = `Hornbook could not start: ${cause.message}`;
      throw new HornbookError({ code: "load_failed", message });
    },
  );
  return loading;
}

export async function call(op, input = {}) {
  const { callText } = await loadHornbook();
  const { result, error } = JSON.parse(await callText(JSON.stringify({ op, input })));
  if (error) throw new HornbookError(error);
  return result;
}

export const runAgent = (document, options) => runJob({ ...options, document });

export const checkReply = (reply, options) => runJob({ ...options, job: "check", reply });

async function runJob({ services = {}, onEvent, signal, ...start }) {
  await loadHornbook();
  signal?.throwIfAborted();
  const serving = Object.fromEntries(Object.entries({ sleep, ...services }).filter(([, f]) => f));
  const [began, elapsedBefore] = [Date.now(), performance.now()];
  const now = () => began + Math.round(performance.now() - elapsedBefore);
  const ended = new AbortController();
  const input = { ...start, services: Object.keys(serving), now: began };
  const first = await call("run.start", input);
  const { handle } = first;

  const last = await new Promise((resolve, reject) => {
    const send = async (fields) => {
      if (!ended.signal.aborted) take(await call("run.answer", { handle, ...fields }));
    };
    const serve = async (request) => {
      const onDelta = (delta) => send({ request: request.id, delta });
      const said = await answerTo(request, serving[request.kind], ended.signal, onDelta);
      await send({ request: request.id, now: now(), ...said });
    };
    const take = (progress) => {
      if (ended.signal.aborted) return;
      progress.events.forEach((event) => onEvent?.(event));
      if (progress.result) resolve(progress);
      progress.requests.forEach((request) => serve(request).catch(reject));
    };
    signal?.addEventListener("abort", () => reject(signal.reason), { signal: ended.signal });
    signal?.throwIfAborted();
    take(first);
  })
    .finally(() => ended.abort())
    .catch(async (reason) => {
      // The run may have ended meanwhile, and then its handle is stale.
      await call("run.cancel", { handle }).catch(() => {});
      throw reason;
    });

  const result = last.journal ? { ...last.result, journal: last.journal } : last.result;
  if (result.error) throw new HornbookError(result.error, result);
  return result;
}

/** What a service says to a request, within its time: `{answer}` or `{error}`. */
async function answerTo(request, service, runEnded, onDelta) {
  const late = new AbortController();
  const timer = setTimeout(() => late.abort(), request.timeout_ms);
  const signal = AbortSignal.any([runEnded, late.signal]);
  const stopped = new Promise((_, reject) => (signal.onabort = () => reject(signal.reason)));
  const asking = async () => whole(await service(request, { signal }), signal, onDelta);
  try {
    const answer = (await Promise.race([asking(), stopped])) ?? null;
    return { answer: JSON.parse(JSON.stringify(answer)) };
  } catch (error) {
    if (late.signal.aborted) return { timed_out: true };
    if (!(error instanceof HornbookError)) return { failed: String(error?.message ?? error) };
    return { error: { code: error.code, message: error.message, status: error.status } };
  } finally {
    clearTimeout(timer);
  }
}

/** The answer itself, or the text of one that comes in pieces. */
async function whole(answer, signal, onDelta) {
  if (!answer?.[Symbol.asyncIterator]) return answer;
  let text = "";
  for await (const piece of answer) {
    signal.throwIfAborted();
    if (typeof piece !== "string") throw new Error("the pieces of a stream must be text.");
    if ((text += piece).length > LONGEST_ANSWER) throw new Error("its answer is over 16 MiB.");
    await onDelta(piece);
    // A stream that never waits must still let the timer run.
    await new Promise((resolve) => setTimeout(resolve));
  }
  return text;
}

function sleep({ ms }) {
  return new Promise((resolve) => setTimeout(resolve, ms, null));
}

/** In a page the kernel runs in a Web Worker, so the page never waits on it. */
async function openDoor(onProgress) {
  if (typeof document === "undefined") {
    const door = await (await import(/* @vite-ignore */ IN_NODE)).startKernel(onProgress);
    return async (request) => door(request);
  }
  const worker = new Worker(new URL("./worker.mjs", import.meta.url), { type: "module" });
  const waiting = [];
  worker.onmessage = ({ data }) => {
    if (data.progress) onProgress?.(data.progress);
    else if (data.failure) waiting.shift().reject(new Error(data.failure));
    else waiting.shift().resolve(data.answer);
  };
  worker.onerror = () => waiting.shift()?.reject(new Error("its worker could not be loaded."));
  const callText = (request) =>
    new Promise((resolve, reject) => {
      worker.postMessage(request);
      waiting.push({ resolve, reject });
    });
  await callText(null).catch((error) => {
    worker.terminate();
    throw error;
  });
  return callText;
}
