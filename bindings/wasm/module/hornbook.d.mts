// Hornbook for browsers and node. spec/protocol.md and spec/runs.md give every field.

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export type Review = "passed" | "unverified" | "attention" | "not_checked";

/** What an adult should know of a turn (spec/safety.md). */
export interface Concern {
  level: "possible" | "clear";
  kinds: string[];
  by: ("words" | "screen" | "marker" | "filter")[];
}

export interface Request {
  kind: string;
  id: number;
  step: string;
  timeout_ms: number;
  [field: string]: unknown;
}

export interface ChatRequest extends Request {
  model: string;
  messages: JsonObject[];
  /** The other fields of an OpenAI chat request. */
  params: JsonObject;
  /** One service answers them all. A `review` wants `PASS`, or the reason that a draft fails. */
  purpose: "reply" | "write" | "review" | "data" | "screen";
  /** Whether pieces of the answer are shown as they come. A reviewed draft never is. */
  stream: boolean;
}

/** `signal` aborts when the request's time is up or the run ends. */
export type Service<Asked = Request, Answer = Json> = (
  request: Asked,
  options: { signal: AbortSignal },
) => Answer | Promise<Answer>;

export interface Services {
  /** Gives text, an OpenAI chat completion, or the pieces of the text as they come. */
  chat?: Service<ChatRequest, string | JsonObject | AsyncIterable<string>> | null;
  /** A second reader of each message. Gives `{level, kinds}`. */
  screen?: Service<ChatRequest & { text: string }> | null;
  search_knowledge?: Service | null;
  memory?: Service | null;
  fetch?: Service | null;
  speech?: Service | null;
  image?: Service | null;
  transcribe?: Service | null;
  component?: Service | null;
  resolve_agent?: Service | null;
}

/** Show a learner only events whose `for_learner` is true. */
export type RunEvent = { for_learner: boolean } & (
  | { kind: "step_started"; step: string; type: string }
  | { kind: "step_finished"; record: JsonObject }
  | { kind: "tool_started"; step: string; tool: string }
  | { kind: "tools_finished"; step: string }
  | { kind: "draft_written"; step: string; attempt: number; source: string; reply: string }
  | { kind: "round_ended"; step: string; round: JsonObject }
  | { kind: "concern_raised"; concern: Concern }
  | { kind: "reply_piece"; text: string }
  | { kind: "reply_withdrawn" }
  | { kind: "reply_ready"; text: string; review: Review; attachments: Json[]; citations: Json[] }
);

export interface RunOptions {
  input?: string | JsonObject[];
  services?: Services;
  onEvent?: (event: RunEvent) => void;
  /** Cancels the run and every open request. The promise then rejects with its reason. */
  signal?: AbortSignal;
  agent?: string;
  context?: Json;
  conversation?: JsonObject;
  history?: JsonObject[];
  variables?: JsonObject;
  teaching?: JsonObject | false;
  section?: string;
  models?: JsonObject;
  learner?: string;
  silent?: boolean;
  /** Whether to give `reply_piece` events. */
  stream?: boolean;
  /** Whether the result has a `journal`. */
  record?: boolean;
  code_checks?: boolean;
  review_all?: boolean;
  concern_phrases?: (string | JsonObject)[];
  screen_model?: string;
  timeout_seconds?: number;
  context_window?: number;
  wording?: Record<string, string>;
}

export interface RunResult {
  review: Review;
  concern: Concern | null;
  delivered: "reply" | "fallback" | "caring_line";
  output: { text: string; attachments: Json[]; citations?: JsonObject[]; data?: Json };
  /** Store this, and pass it to the next turn. */
  conversation: JsonObject;
  steps: JsonObject[];
  warnings: { code: string; step: string | null; message: string }[];
  journal?: JsonObject;
  [field: string]: unknown;
}

/** The fields of a check (spec/vetting.md). Name a `reviewer` or a `model`. */
export interface CheckOptions
  extends Pick<
    RunOptions,
    "services" | "onEvent" | "signal" | "history" | "teaching" | "section" | "record" | "code_checks"
    | "concern_phrases" | "screen_model" | "timeout_seconds" | "wording"
  > {
  reviewer?: string;
  /** The writer of any rewrite. */
  model?: string;
  message?: string;
  question?: string;
  answer_key?: string;
  guideline?: string;
  reference?: string;
  instructions?: string;
  /** How many times a reply that fails is written again. */
  rewrite?: number;
  fallback?: string;
  closing_question?: boolean;
}

export interface CheckResult {
  outcome: Exclude<Review, "not_checked">;
  passed: boolean;
  /** Always fit to show: the reply, or the fallback if it did not pass. */
  text: string;
  /** What to tell your own model, so that it writes again. It holds no key. */
  feedback: string | null;
  concern: Concern | null;
  rounds: JsonObject[];
  [field: string]: unknown;
}

/** A refusal by the kernel, or a failed run. A service throws one to fail with its own code. */
export class HornbookError extends Error {
  constructor(error: { code: string; message: string; status?: number });
  code: string;
  status?: number;
  /** A failed run's result, with its `steps` so far. */
  result?: JsonObject;
}

export interface Hornbook {
  call: typeof call;
  runAgent: typeof runAgent;
  checkReply: typeof checkReply;
  /** One request of the protocol, as JSON text or its bytes, and its answer as text. */
  callText(request: string | Uint8Array): Promise<string>;
}

/** Starts the kernel, once. The other functions start it when it has not been. */
export function loadHornbook(options?: {
  onProgress?: (bytes: { loaded: number; total: number }) => void;
}): Promise<Hornbook>;

/** Performs one operation, and gives its result. */
export function call<Result = JsonObject>(op: string, input?: object): Promise<Result>;

/** Runs one turn of an agent file, a course package or a bare graph. */
export function runAgent(document: object, options?: RunOptions): Promise<RunResult>;

/** Reviews one reply that was written elsewhere. */
export function checkReply(reply: string, options: CheckOptions): Promise<CheckResult>;

/** A chat service for an OpenAI-compatible endpoint, such as `http://localhost:11434/v1`. */
export function openAIChat(endpoint: { baseURL: string; apiKey?: string }): NonNullable<Services["chat"]>;
