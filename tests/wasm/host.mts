// A host's use of the module, for the type checker.
import { call, checkReply, HornbookError, loadHornbook, openAIChat, runAgent, type Review } from "hornbook";

await loadHornbook({ onProgress: ({ loaded, total }) => console.log(loaded / total) });
const { value } = await call<{ value: number }>("expressions", { expression: "1 + 2" });
const result = await runAgent(
  {},
  {
    input: `${value}`,
    services: {
      async chat({ model, messages }, { signal }) {
        if (signal.aborted) throw new HornbookError({ code: "provider_error", message: model });
        return `${messages.length}`;
      },
    },
    onEvent: (event) => event.kind === "reply_piece" && console.log(event.text),
  },
);
export const review: Review = result.review;
const chat = openAIChat({ baseURL: "http://localhost:11434/v1" });
export const shown: string = (await checkReply("Hi", { reviewer: "m", services: { chat } })).text;
// @ts-expect-error: a mistyped option is caught.
await runAgent({}, { contxt: {} });
