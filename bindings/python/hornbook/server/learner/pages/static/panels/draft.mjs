// Keeping a plan and a draft: in the outbox at each change, and on the server soon after.
//
// Each save says which texts it grew `from`. The server merges it with what any other tab or device
// has stored since, and the merged texts replace those here once nothing more is waiting.

import * as outbox from "../outbox.mjs";
import { post, settings } from "../server.mjs";
import { randomId, shelf } from "../storage.mjs";

const QUIET_MS = 4000;
const LONGEST_UNSAVED_MS = 30_000;

const textsOf = ({ plan, draft }) => ({ plan: plan ?? "", draft: draft ?? "" });
const same = (one, other) => one.plan === other.plan && one.draft === other.draft;
const ofPanel = (byPanel, { id }) => (Object.hasOwn(byPanel, id) ? byPanel[id] : null);

export class Draft {
  texts;
  submittedAt = null;
  /** What was handed in, oldest first. */
  versions = [];
  /** The places of the rubric's ticked criteria. */
  ticks = new Set();
  /** Whether the texts have just taken in words from somewhere else. */
  isMerged = false;
  #panel;
  #changed;
  /** The latest save, until the server has taken it. */
  #last = null;
  #subject = randomId();
  #unsavedSince;
  #edits = 0;

  constructor(panel, changed) {
    [this.#panel, this.#changed] = [panel, changed];
    this.texts = textsOf({ plan: panel.plan?.template });
  }

  /** Reads what the server has, with what an earlier visit left in the outbox laid over it. */
  async open() {
    const left = this.#waiting("draft").at(-1);
    const stored = await this.#load();
    if (left) [this.#last, this.#subject, this.texts] = [outbox.follow(left), left.subject, textsOf(left.fields)];
    else this.#takeUpEarlierCopy(stored);
    outbox.onAnswer("draft", (answer, write) => write.fields.panel === this.#panel.id && this.#taken(answer, write));
    outbox.onChange(this.#changed);
  }

  /** Takes in what was written elsewhere, if nothing here is waiting to be saved. */
  async catchUp() {
    if (!this.#last) await this.#load().then(this.#changed, () => {});
  }

  get refusal() {
    return this.#last?.refusal ?? null;
  }

  /** Why the latest texts are not saved, if there is more to it than the usual wait. */
  get trouble() {
    return this.#last && (this.refusal ?? outbox.troubleOf(this.#last));
  }

  get isSaved() {
    return !this.#last;
  }

  get isHandingIn() {
    return !this.refusal && this.#waiting("draft").some(({ fields }) => fields.submit);
  }

  get isLocked() {
    if (this.refusal?.code === "draft_locked") return true;
    return Boolean(this.#panel.lock_on_submit && (this.submittedAt || this.isHandingIn));
  }

  edit(texts, submit = false) {
    const last = this.#last;
    const replaces = outbox.isReplaceable(last) && (last.refusal || !last.fields.submit) ? last : null;
    if (!replaces || last.refusal) this.#unsavedSince = Date.now();
    const waitMs = Math.min(QUIET_MS, (this.#unsavedSince ?? 0) + LONGEST_UNSAVED_MS - Date.now());
    const fields = { panel: this.#panel.id, ...texts, from: replaces?.fields.from ?? this.texts, submit };
    this.#last = outbox.put("draft", fields, { waitMs, replaces, subject: this.#subject });
    [this.texts, this.isMerged] = [texts, false];
    this.#edits += 1;
  }

  /** Gives false if these texts were on their way to be handed in already. */
  handIn() {
    const isNew = Boolean(this.refusal) || !this.#last?.fields.submit;
    if (isNew) this.edit(this.texts, true);
    return isNew;
  }

  save() {
    return this.#last && outbox.rush(this.#last);
  }

  tick(criterion, checked) {
    this.#setTick({ criterion, checked });
    this.#edits += 1;
    outbox.put("ticks", { panel: this.#panel.id, criterion, checked });
  }

  #setTick({ criterion, checked }) {
    if (checked) this.ticks.add(criterion);
    else this.ticks.delete(criterion);
  }

  #waiting(name) {
    return outbox.waiting(name).filter(({ fields, refusal }) => fields.panel === this.#panel.id && !refusal);
  }

  async #load() {
    const [edits, ticking] = [this.#edits, this.#waiting("ticks")];
    const { drafts, handed_in, ticks } = await post("draft", { action: "load" });
    const stored = ofPanel(drafts, this.#panel);
    if (edits !== this.#edits) return stored;
    if (stored) [this.texts, this.submittedAt] = [textsOf(stored), stored.submitted_at];
    this.versions = ofPanel(handed_in, this.#panel) ?? [];
    this.ticks = new Set(ofPanel(ticks, this.#panel));
    for (const { fields } of ticking) this.#setTick(fields);
    return stored;
  }

  /** The pages of earlier releases kept an unsaved draft beside the time of the one that it grew from. */
  #takeUpEarlierCopy(stored) {
    const [kept, name] = [shelf(settings.address), `~draft/${this.#panel.id}`];
    const copy = kept.get(name);
    if (copy && !same(copy.texts, this.texts)) {
      if (copy.base !== (stored?.updated_at ?? null)) this.texts = textsOf({});
      this.edit(copy.texts);
    }
    kept.set(name, null);
  }

  #taken({ merged, words, submitted_at }, write) {
    this.submittedAt = submitted_at;
    if (write.fields.submit && !this.versions.some((each) => each.submitted_at === submitted_at))
      this.versions = [...this.versions, { ...textsOf(merged ?? write.fields), words, submitted_at }];
    // It may be another tab's save, or a refused one that was sent again.
    if (write.id !== this.#last?.id) return this.catchUp();
    this.#last = null;
    if (merged) [this.texts, this.isMerged] = [merged, true];
  }
}
