// Starts the engine and the page side by side, and says so plainly if either cannot start.
// A classic script, so that it runs even where modules cannot be loaded.

const engine = document.getElementById("engine");
const [bar, words] = engine.children;

function showProgress({ loaded, total }) {
  // The last fifth stands for starting, which reports nothing.
  bar.value = (0.8 * loaded) / total;
  if (loaded === total) words.textContent = "Starting the engine…";
}

function showTrouble(error) {
  const trouble = document.getElementById("trouble");
  trouble.textContent =
    location.protocol === "file:"
      ? "The demo cannot run from a file. Serve its folder, as with: python3 -m http.server"
      : `The demo could not load. Check your connection, and reload the page. (${error.message})`;
  trouble.hidden = false;
  engine.hidden = true;
}

async function startEngine() {
  const { loadHornbook, call } = await import("./hornbook/hornbook.mjs");
  await loadHornbook({ onProgress: showProgress });
  await call("describe");
  bar.hidden = true;
  words.textContent = "Running in your browser";
}

async function showView() {
  await (await import("./views.mjs")).showView();
}

startEngine().catch(showTrouble);
showView().catch(showTrouble);
addEventListener("hashchange", () => showView().catch(showTrouble));
