// Who plays the tutor and the reviewer: the scripted model, a bad one, the visitor or an endpoint.

import { call, openAIChat } from "./hornbook/hornbook.mjs";
import { askForDraft } from "./own-draft.mjs";

/** Gives a function from a lesson and a message to the options of a run with these players. */
export function cast({ tutor = "scripted", reviewer = "scripted", endpoint } = {}) {
  return ({ lines, keys }, message) => {
    const scripted = (request, leaks) => call("demo.chat", { request, message, lines, keys, leaks });
    const players = {
      scripted: (request) => scripted(request, false),
      leaky: (request) => scripted(request, true),
      visitor: (request, limits) => (request.purpose === "data" ? scripted(request, false) : askForDraft(request, limits)),
      lenient: async () => "PASS",
      endpoint: endpoint && openAIChat({ baseURL: endpoint.url, apiKey: endpoint.key }),
    };
    const chat = (request, limits) => players[request.purpose === "review" ? reviewer : tutor](request, limits);
    const usesEndpoint = [tutor, reviewer].includes("endpoint");
    return { chat, ...(usesEndpoint && { models: { reply: endpoint.writer, reviewer: endpoint.reviewer || endpoint.writer } }) };
  };
}
