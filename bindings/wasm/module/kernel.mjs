// Starts Pyodide and the kernel on this thread, from the files beside this one.

const inNode = typeof process === "object" && Boolean(process.versions?.node);
const beside = (name) => new URL(name, import.meta.url);

/** Gives the kernel's door: a function from one JSON request, as text or bytes, to its answer. */
export async function startKernel(onProgress = () => {}) {
  const { loadPyodide } = await import("./pyodide.mjs");
  const [pyodide, archive] = await (inNode ? loadInNode : loadInPage)(loadPyodide, onProgress);
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(archive, "zip", { extractDir });
  const call = pyodide.runPython(`
import importlib
importlib.invalidate_caches()
from hornbook_kernel import call
lambda request: call(request if isinstance(request, str) else request.to_bytes())`);
  return (request) => call(request);
}

async function loadInNode(loadPyodide) {
  const { readFile } = await import("node:fs/promises");
  return [await loadPyodide(), new Uint8Array(await readFile(beside("kernel.zip")))];
}

async function loadInPage(loadPyodide, onProgress) {
  const { files } = await (await fetched("bundle.json")).json();
  const counted = ["pyodide.asm.wasm", "python_stdlib.zip", "kernel.zip"];
  const total = counted.reduce((sum, name) => sum + files[name], 0);
  let loaded = 0;
  const counter = () =>
    new TransformStream({
      transform(chunk, next) {
        onProgress({ loaded: (loaded += chunk.length), total });
        next.enqueue(chunk);
      },
    });
  const download = async (name) => {
    const { body } = await fetched(name);
    const headers = { "Content-Type": "application/wasm" };
    return new Response(body.pipeThrough(counter()), { headers });
  };

  // Pyodide fetches its own files, reports no progress, and hangs if one is missing. So they
  // are fetched here, all at once, and handed over when it asks for them.
  const downloads = new Map(counted.map((name) => [beside(name).href, download(name)]));
  const everyOneBegan = Promise.all(downloads.values());
  const usualFetch = globalThis.fetch;
  globalThis.fetch = (url, ...rest) => downloads.get(String(url)) ?? usualFetch(url, ...rest);
  try {
    const archive = downloads.get(beside("kernel.zip").href).then((got) => got.arrayBuffer());
    const pyodide = loadPyodide({ indexURL: beside(".").href });
    return await Promise.all([pyodide, archive, everyOneBegan]);
  } finally {
    globalThis.fetch = usualFetch;
  }
}

async function fetched(name) {
  const response = await fetch(beside(name));
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  return response;
}
