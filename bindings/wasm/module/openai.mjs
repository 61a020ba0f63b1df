// A chat service for an OpenAI-compatible endpoint.

import { HornbookError } from "./errors.mjs";

const LONGEST_QUOTED = 300;

/** The key lives only in this closure: it is in no request of the kernel's, so in no journal. */
export function openAIChat({ baseURL, apiKey }) {
  const address = new URL(baseURL);
  address.pathname = address.pathname.replace(/(\/chat\/completions)?\/?$/, "/chat/completions");
  const failure = (message) => new HornbookError({ code: "provider_error", message, status: 502 });

  function refusal(response, body) {
    const causes = [body?.error?.message, body?.error, body?.message, body?.detail];
    const cause = causes.find((each) => typeof each === "string") ?? "It did not send a chat completion.";
    const quoted = (apiKey ? cause.replaceAll(apiKey, "[key]") : cause).slice(0, LONGEST_QUOTED);
    return failure(`${address.origin} answered with HTTP ${response.status}. ${quoted}`);
  }

  async function* pieces(response) {
    let isFinished = false;
    for await (const data of eventData(response.body)) {
      if (data === "[DONE]") return;
      const chunk = JSON.parse(data);
      if (chunk.error) throw refusal(response, chunk);
      const [choice] = chunk.choices ?? [];
      isFinished ||= Boolean(choice?.finish_reason);
      if (choice?.delta?.content) yield choice.delta.content;
    }
    if (!isFinished) throw failure(`${address.origin} stopped in the middle of its answer.`);
  }

  return async ({ model, messages, params, stream }, { signal } = {}) => {
    // Pieces carry only text, so a request that may call tools is answered whole.
    const streams = stream && !params?.tools;
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(apiKey && { Authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({ ...params, model, messages, ...(streams && { stream: true }) }),
      credentials: "omit",
      redirect: "error",
      signal,
    }).catch(() => {
      const origin = globalThis.location?.origin;
      const advice = ` If the address is right, the likely cause is CORS: the endpoint must allow requests from ${origin}.`;
      throw failure(`No answer came from ${address.origin}.${origin ? advice : ""}`);
    });
    if (response.ok && response.headers.get("Content-Type")?.includes("event-stream")) return pieces(response);
    const body = await response.json().catch(() => null);
    if (response.ok && body?.choices) return body;
    throw refusal(response, body);
  };
}

/** The `data` of each server-sent event, which these endpoints write on one line. */
async function* eventData(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", done = false, value; !done; ) {
    ({ done, value = "\n" } = await reader.read());
    const lines = (rest + value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data:")) yield line.slice(5).trim();
  }
}
