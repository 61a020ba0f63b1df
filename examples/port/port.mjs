// A port of VETTING's two markers, the verdict and the safety prefix, written from spec/ alone.
// It speaks the line protocol of spec/protocol.md. docs/porters/tutorial.md shows how to test it.

const SAFETY_PREFIX = "[REQUIRES_ATTENTION] ";
const LONG_REASON = 1000;

// VAL-4. JavaScript's lengths and trim (VAL-7) are the spec's; other languages need their own.
function cut(text, units) {
  const splitsCharacter = text.codePointAt(units - 1) > 0xffff;
  return text.slice(0, splitsCharacter ? units - 1 : units);
}

// VET-16
function readVerdict(review) {
  const text = review.trim();
  if (/^pass$/i.test(text)) return { passed: true, reason: null };
  return { passed: false, reason: cut(text, LONG_REASON) || "FAILED: Reason unspecified." };
}

// VET-18
function readSafetyPrefix(reply) {
  const flagged = reply.startsWith(SAFETY_PREFIX);
  const content = flagged ? reply.slice(SAFETY_PREFIX.length) : reply;
  return { requires_attention: flagged, content };
}

// PROTO-5
const refuse = (code, message) => ({ error: { code, message, status: 400 } });

// PROTO-6
const ABOUT = { name: "example", version: "1", protocol: 1, operations: ["describe", "vetting"] };

function answer({ op, input = {} }) {
  if (typeof op !== "string" || input?.constructor !== Object) {
    return refuse("bad_request", "A request has an op, and its input is an object.");
  }
  if (op === "describe") return { result: ABOUT };
  if (op === "vetting" && typeof input.reviewer === "string") {
    return { result: readVerdict(input.reviewer) };
  }
  if (op === "vetting" && typeof input.reply === "string") {
    return { result: readSafetyPrefix(input.reply) };
  }
  return refuse("unknown_operation", "This port reads only verdicts and safety prefixes.");
}

function answerLine(line) {
  let request;
  try {
    request = JSON.parse(line);
  } catch (error) {
    return refuse("bad_request", error.message);
  }
  return { id: request?.id, ...answer(request ?? {}) };
}

const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;

const say = (line) => console.log(JSON.stringify(answerLine(line)).replace(/[^\0-\x7f]/g, escape));

// Only a line feed ends a request (PROTO-1). `readline` would also end one at a carriage return.
let unfinished = "";
for await (const chunk of process.stdin.setEncoding("utf8")) {
  const lines = (unfinished + chunk).split("\n");
  unfinished = lines.pop();
  lines.forEach(say);
}
if (unfinished) say(unfinished);
