// The kernel's Web Worker. It posts `progress` while it loads, and then answers each
// message in turn with one `answer` or `failure`; the first is for the loading itself.

import { startKernel } from "./kernel.mjs";

const starting = startKernel((progress) => postMessage({ progress }));

function answer(request) {
  starting
    .then((call) => postMessage({ answer: request === null ? "" : call(request) }))
    .catch((error) => postMessage({ failure: String(error?.message ?? error) }));
}

onmessage = ({ data }) => answer(data);
