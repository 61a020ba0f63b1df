// Starts Pyodide and the kernel on this thread, from the files beside this one.

const inNode = typeof process === "object" && Boolean(process.versions?.node);

// Each address is written out, so that a bundler finds the file and copies it.
const FILES = {
  "bundle.json": new URL("./bundle.json", import.meta.url),
  "kernel.zip": new URL("./kernel.zip", import.meta.url),
  "python_stdlib.zip": new URL("./python_stdlib.zip", import.meta.url),
  "pyodide.mjs": new URL("./pyodide.mjs", import.meta.url),
  "pyodide.asm.mjs": new URL("./pyodide.asm.mjs", import.meta.url),
  "pyodide.asm.wasm": new URL("./pyodide.asm.wasm", import.meta.url),
  "pyodide-lock.json": new URL("./pyodide-lock.json", import.meta.url),
};
const imported = (name) => import(/* @vite-ignore */ FILES[name].href);

/** Gives the kernel's door: a function from one JSON request, as text or bytes, to its answer. */
export async function startKernel(onProgress = () => {}) {
  const [pyodide, archive, { door }] = await (inNode ? loadInNode : loadInPage)(onProgress);
  // Python imports straight from the zip, so only what a request needs is ever unpacked.
  pyodide.FS.writeFile("/kernel.zip", new Uint8Array(archive));
  const call = pyodide.runPython(`
import sys
sys.path.insert(0, "/kernel.zip")
import fast_start
fast_start.prepare("/kernel.zip")
from ${door} import call
lambda request: call(request if isinstance(request, str) else request.to_bytes())`);
  return (request) => call(request);
}

async function loadInNode() {
  const { readFileSync } = process.getBuiltinModule("node:fs");
  const { loadPyodide } = await imported("pyodide.mjs");
  const about = JSON.parse(readFileSync(FILES["bundle.json"]));
  return [await loadPyodide(), readFileSync(FILES["kernel.zip"]), about];
}

async function startPyodide(indexURL) {
  const [{ loadPyodide }, { default: createPyodideModule }, lockFileContents] = await Promise.all([
    imported("pyodide.mjs"),
    imported("pyodide.asm.mjs"),
    fetched("pyodide-lock.json").then((response) => response.json()),
  ]);
  return loadPyodide({ indexURL, createPyodideModule, lockFileContents });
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
  const folder = FILES["kernel.zip"].href.replace(/[^/]*$/, "");
  const downloads = new Map(counted.map((name) => [folder + name, download(name)]));
  downloads.forEach((begun) => begun.catch(breakOff));
  const usualFetch = globalThis.fetch;
  globalThis.fetch = (url, ...rest) => downloads.get(String(url)) ?? usualFetch(url, ...rest);
  try {
    const archive = downloads.get(`${folder}kernel.zip`).then((got) => got.arrayBuffer());
    const pyodide = startPyodide(folder);
    return await Promise.race([broken, Promise.all([pyodide, archive, about])]);
  } finally {
    globalThis.fetch = usualFetch;
  }
}

async function fetched(name) {
  const response = await fetch(FILES[name]);
  if (!response.ok) throw new Error(`${name} could not be loaded (HTTP ${response.status}).`);
  return response;
}
