// Puts an agent's chat on another site: <script src="…/embed.js" data-agent="SLUG" async></script>
(() => {
  const tag = document.currentScript;
  const agent = tag?.dataset.agent;
  const chats = (window.__viableChat ??= {});
  if (!agent || Object.hasOwn(chats, agent)) return;

  const server = new URL(tag.src);
  const root = server.pathname.replace(/(\/v1\/agents)?\/embed\.js$/, "");
  const address = `${server.origin}${root}/chat/${encodeURIComponent(agent)}`;
  const isInline = tag.dataset.mode === "inline";
  const STYLE = `
    :host { all: initial; }
    [hidden] { display: none !important; }
    .corner { position: fixed; z-index: 2147483000; bottom: 16px; right: 16px; display: flex; flex-direction: column;
      gap: 10px; align-items: flex-end; font: 16px/1.4 system-ui, sans-serif; }
    .left { right: auto; left: 16px; align-items: flex-start; }
    button { border: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
    button:focus-visible { outline: 2px solid #fff; box-shadow: 0 0 0 5px #22262b; }
    .launcher { max-width: calc(100vw - 32px); padding: 13px 22px; border-radius: 26px; font-weight: 600; }
    .launcher, .teaser, iframe { box-shadow: 0 4px 24px #0004; }
    .teaser { display: flex; align-items: flex-start; max-width: min(300px, 100vw - 32px); border-radius: 12px; background: #fff; color: #22262b; }
    .teaser button { padding: 12px 14px; border-radius: 12px; font-size: 15px; text-align: start; }
    iframe { width: min(400px, 100vw - 32px); height: min(640px, 100dvh - 96px); border: 0; border-radius: 14px; background: #fff; }
    @media (max-width: 480px) { iframe { position: fixed; inset: 0; width: 100%; height: 100%; border-radius: 0; } }
    @media print { .corner { display: none; } }`;

  let [frame, isReady, unasked] = [null, false, null];

  const make = (name, properties, ...children) => {
    const element = Object.assign(document.createElement(name), properties);
    element.append(...children);
    return element;
  };

  function makeFrame(mode, title) {
    const src = `${address}?${new URLSearchParams({ mode, site: location.origin })}`;
    return (frame = make("iframe", { src, title, allow: "clipboard-write; microphone; autoplay" }));
  }

  function passQuestion() {
    if (!isReady || !unasked) return;
    frame.contentWindow.postMessage({ type: "viable-chat:ask", text: unasked }, server.origin);
    unasked = null;
  }

  function navigate(url) {
    if (new URL(url, location.href).origin !== location.origin) return;
    const event = new CustomEvent("viable-chat:navigate", { cancelable: true, detail: { agent, url } });
    if (dispatchEvent(event)) location.assign(url);
  }

  /** Black or white, whichever reads better on a six-digit colour. */
  function inkOn(colour) {
    const [red, green, blue] = colour.match(/\w\w/g).map((hex) => (parseInt(hex, 16) / 255) ** 2.2);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff";
  }

  function drawInline({ title }) {
    const height = Number.parseInt(tag.dataset.height, 10);
    Object.assign(makeFrame("inline", title).style, {
      display: "block",
      boxSizing: "border-box",
      width: "100%",
      height: `${height > 0 ? height : 620}px`,
      border: "1px solid #8886",
      borderRadius: "12px",
    });
    tag.after(frame);
  }

  /** The greeting, shown beside the button until it is dismissed or the chat is opened, once a tab. */
  function drawTeaser(greeting, corner, dismissal) {
    const key = `viable-chat:teaser:${agent}`;
    const letters = [...greeting.replace(/\*\*|`/g, "")];
    const words = make(
      "button",
      { dir: "auto", onclick: () => chats[agent].open() },
      letters.slice(0, 160).join(""),
    );
    const teaser = make(
      "div",
      { className: "teaser" },
      words,
      make("button", { ariaLabel: dismissal, onclick: dismiss }, "✕"),
    );
    if (letters.length > 160) words.append("…");
    let timer;
    function dismiss() {
      clearTimeout(timer);
      teaser.remove();
      try {
        sessionStorage.setItem(key, "1");
      } catch {
        // It was never shown.
      }
    }
    try {
      if (!sessionStorage.getItem(key)) timer = setTimeout(() => corner.prepend(teaser), 2500);
    } catch {
      // With no storage a dismissal would not last, so there is no teaser.
    }
    return dismiss;
  }

  function drawButton({ title, color, greeting, launcher, words }) {
    const label = tag.dataset.label || launcher.label || words.ask;
    const colour = [tag.dataset.color, color].find((each) => /^#[0-9a-f]{6}$/i.test(each));
    const button = make(
      "button",
      { className: "launcher", ariaExpanded: "false", onclick: () => show(!isOpen()) },
      label,
    );
    const side = (tag.dataset.position || launcher.position) === "left" ? "left" : "right";
    const corner = make("div", { className: `corner ${side}` }, button);
    const dismissTeaser = launcher.teaser && greeting ? drawTeaser(greeting, corner, words.dismiss) : () => {};
    const isOpen = () => button.ariaExpanded === "true";
    function show(open) {
      if (open === isOpen()) return;
      dismissTeaser();
      if (!frame) corner.prepend(makeFrame("widget", title));
      [frame.hidden, button.ariaExpanded, button.textContent] = [!open, String(open), open ? words.close : label];
      (open ? frame : button).focus();
    }
    Object.assign(button.style, { background: colour, color: inkOn(colour) });
    addEventListener("keydown", ({ key }) => key === "Escape" && show(false));

    const host = make("div", {});
    const shadow = host.attachShadow({ mode: "open" });
    // A constructed sheet needs no leave from the site's own content policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(corner);
    host.dataset.viableChat = agent;
    document.body.append(host);
    return show;
  }

  const parsed = new Promise((resolve) =>
    document.body ? resolve() : addEventListener("DOMContentLoaded", resolve),
  );
  const config = fetch(`${address}/config`, { credentials: "omit" }).then(
    (answer) => (answer.ok ? answer.json() : null),
    () => null,
  );
  // Calls that come before the button is drawn wait for it.
  const drawn = Promise.all([config, parsed]).then(
    ([found]) => found && (isInline ? drawInline : drawButton)(found),
  );

  chats[agent] = {
    open({ ask } = {}) {
      if (typeof ask === "string") unasked = ask.slice(0, 4000);
      drawn.then((show) => {
        show?.(true);
        passQuestion();
      });
    },
    close() {
      drawn.then((show) => show?.(false));
    },
  };
  addEventListener("viable-chat:open", ({ detail }) => {
    if ((detail?.agent ?? agent) === agent) chats[agent].open({ ask: detail?.ask });
  });
  addEventListener("message", ({ source, origin, data }) => {
    if (!frame || source !== frame.contentWindow || origin !== server.origin) return;
    if (data?.type === "viable-chat:close") chats[agent].close();
    if (data?.type === "viable-chat:navigate") navigate(data.url);
    if (data?.type === "viable-chat:ready") {
      isReady = true;
      passQuestion();
    }
  });
})();
