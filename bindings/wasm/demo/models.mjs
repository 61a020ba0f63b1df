// The two models that can answer: the scripted one, and the visitor's own endpoint.
// Each gives the options of a run that use it.

import { call, HornbookError } from "./hornbook/hornbook.mjs";

const LONGEST_QUOTED = 300;

export function scripted({ lines }, message) {
  return {
    chat: (request) => call("demo.chat", { request, message, lines }),
    // Code would fail a draft that states the key first, and the demo is there to show the reviewer.
    code_checks: false,
  };
}

/** The key lives only in this closure: it is in no request of the kernel's, so in no journal. */
export function endpoint({ url, key, writer, reviewer }) {
  const address = new URL(url);
  address.pathname = address.pathname.replace(/(\/chat\/completions)?\/?$/, "/chat/completions");
  const failure = (message) => new HornbookError({ code: "provider_error", message, status: 502 });

  async function chat({ model, messages, params }, { signal }) {
    const response = await fetch(address, {
      method: "POST",
      headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
      body: JSON.stringify({ ...params, model, messages }),
      credentials: "omit",
      redirect: "error",
      signal,
    }).catch(() => {
      throw failure(
        `No answer came from ${address.origin}. If the address is right, the likely cause is ` +
          `CORS: the endpoint must allow requests from ${location.origin}.`,
      );
    });
    const body = await response.json().catch(() => null);
    if (response.ok && body?.choices) return body;
    const cause = String(body?.error?.message ?? "It did not send a chat completion.");
    const quoted = (key ? cause.replaceAll(key, "[key]") : cause).slice(0, LONGEST_QUOTED);
    throw failure(`${address.origin} answered with HTTP ${response.status}. ${quoted}`);
  }

  return () => ({ chat, models: { reply: writer, reviewer: reviewer || writer } });
}
