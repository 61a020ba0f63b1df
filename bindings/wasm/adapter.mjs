// The line protocol over the browser bundle: node adapter.mjs [BUNDLE]
// By default the bundle is the one that `make wasm` writes.

import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const [folder] = process.argv.slice(2);
const bundle = folder ? pathToFileURL(`${folder}/`) : new URL("../../build/wasm/", import.meta.url);
const { loadHornbook } = await import(new URL("hornbook.mjs", bundle)).catch(() => {
  console.error(`There is no bundle at ${bundle.pathname}. Run \`make wasm\`.`);
  process.exit(1);
});
const { callText } = await loadHornbook();

// Latin-1 carries each byte as it is, for the kernel to decode.
for await (const line of createInterface({ input: process.stdin.setEncoding("latin1") })) {
  process.stdout.write(`${await callText(new Uint8Array(Buffer.from(line, "latin1")))}\n`);
}
