// A host's use of the module, for the type checker.
import { call, HornbookError, loadHornbook, runAgent, type Review } from "./hornbook.mjs";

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
// @ts-expect-error: a mistyped option is caught.
await runAgent({}, { contxt: {} });
