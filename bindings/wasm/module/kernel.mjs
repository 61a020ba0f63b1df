// Starts Pyodide and the kernel on this thread, from the files beside this one.

const inNode = typeof process === "object" && Boolean(process.versions?.node);
const beside = (name) => new URL(name, import.meta.url);

/** Gives the kernel's door: a function from one JSON request, as text or bytes, to its answer. */
export async function startKernel(onProgress = () => {}) {
  const [pyodide, archive, { door }] = await (inNode ? loadInNode : loadInPage)(onProgress);
  // Python imports straight from the zip, so only what a request needs is ever unpacked.
  pyodide.FS.writeFile("/kernel.zip", new Uint8Array(archive));
  const call = pyodide.runPython(`
import sys
sys.path.insert(0, "/kernel.zip")
from ${door} import call
lambda request: call(request if isinstance(request, str) else request.to_bytes())`);
  return (request) => call(request);
}

async function loadPyodide(options) {
  return (await import("./pyodide.mjs")).loadPyodide(options);
}

async function loadInNode() {
  const { readFile } = await import("node:fs/promises");
  const about = JSON.parse(await readFile(beside("bundle.json")));
  return [await loadPyodide(), await readFile(beside("kernel.zip")), about];
}

async function loadInPage(onProgress) {
  const about = await (await fetched("bundle.json")).json();
  const counted = ["pyodide.asm.wasm", "python_stdlib.zip", "kernel.zip"];
  const total = counted.reduce((sum, name) => sum + about.files[name], 0);
  let loaded = 0;
  const { promise: broken, reject: breakOff } = Promise.withResolvers();
  const download = async (name) => {
    const counter = new TransformStream({
      transform(chunk, next) {
        onProgress({ loaded: (loaded += chunk.length), total });
        next.enqueue(chunk);
      },
    });
    const { body } = await fetched(name);
    body.pipeTo(counter.writable).catch(() => breakOff(new Error(`${name} was cut short.`)));
    return new Response(counter.readable, { headers: { "Content-Type": "application/wasm" } });
  };

  // Pyodide fetches its own files, reports no progress, and hangs if one does not come. So they
  // are fetched here, all at once, and handed over when it asks for them.
  const downloads = new Map(counted.map((name) => [beside(name).href, download(name)]));
  downloads.forEach((begun) => begun.catch(breakOff));
  const usualFetch = globalThis.fetch;
  globalThis.fetch = (url, ...rest) => downloads.get(String(url)) ?? usualFetch(url, ...rest);
  try {
    const archive = downloads.get(beside("kernel.zip").href).then((got) => got.arrayBuffer());
    const pyodide = loadPyodide({ indexURL: beside(".").href });
    return await Promise.race([broken, Promise.all([pyodide, archive, about])]);
  } finally {
    globalThis.fetch = usualFetch;
  }
}

async function fetched(name) {
  const response = await fetch(beside(name));
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  return response;
}
