// A view's side of MCP Apps. It shows the result, takes the host's theme and reports its height.
const result = document.getElementById("result");
const darkRules = [...document.styleSheets[0].cssRules].find((rule) =>
  rule.media?.mediaText.includes("prefers-color-scheme"),
);

function send(message) {
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

function showText(text) {
  const block = document.createElement("pre");
  block.className = "well";
  block.textContent = text;
  result.replaceChildren(block);
}

// The server escaped everything that a person or a model wrote. An error has only its text.
function showResult({ _meta, content = [] }) {
  const html = _meta?.["{{ content_key }}"];
  if (html) result.innerHTML = html;
  else showText(content.map((part) => part.text).join("\n"));
}

function takeTheme({ theme } = {}) {
  if (theme) darkRules.media.mediaText = theme === "dark" ? "screen" : "not all";
}

function reportHeight() {
  const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
  send({ method: "ui/notifications/size-changed", params: { height } });
}

const handlers = new Map([
  ["ui/notifications/tool-result", showResult],
  ["ui/notifications/tool-cancelled", () => showText("The call was cancelled.")],
  ["ui/notifications/host-context-changed", takeTheme],
]);

addEventListener("message", ({ source, data }) => {
  if (source !== parent || data?.jsonrpc !== "2.0") return;
  if (data.id === undefined) {
    handlers.get(data.method)?.(data.params);
  } else if (["ping", "ui/resource-teardown"].includes(data.method)) {
    send({ id: data.id, result: {} });
  } else if (data.method) {
    send({ id: data.id, error: { code: -32601, message: "Method not found" } });
  } else if (data.result) {
    takeTheme(data.result.hostContext);
    send({ method: "ui/notifications/initialized", params: {} });
    new ResizeObserver(reportHeight).observe(document.documentElement);
  }
});

send({
  id: 1,
  method: "ui/initialize",
  params: {
    protocolVersion: "2026-01-26",
    appInfo: { name: "hornbook", version: "1" },
    appCapabilities: {},
  },
});
