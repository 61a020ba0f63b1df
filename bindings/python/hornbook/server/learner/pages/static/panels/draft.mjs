// Keeping a plan and a draft: in the browser at each change, and on the server soon after.
//
// The browser's copy lasts only until the server has the same words. It holds `base`, the stored
// version that it grew from, and `sent`, a save whose answer never came and which may have landed.

import { onParting } from "../attention.mjs";
import { Refusal, settings } from "../server.mjs";
import { shelf } from "../storage.mjs";

const QUIET_MS = 4000;
const LONGEST_UNSAVED_MS = 30_000;

const textsOf = ({ plan, draft }) => ({ plan: plan ?? "", draft: draft ?? "" });
const same = (one, other) => Boolean(one && other) && one.plan === other.plan && one.draft === other.draft;

export class Draft {
  texts;
  /** One of saved, unsaved, offline, refused and conflict. */
  standing = "saved";
  submittedAt;
  /** The stored version, when it was changed somewhere else. */
  rival = null;
  refusal = null;
  isKeptHere = true;
  #kept = shelf(settings.address);
  #saved;
  #base;
  #sent;
  #hasCopy;
  #saving = Promise.resolve();
  #timer;
  #unsavedSince = null;

  constructor(panel, stored, post, changed) {
    Object.assign(this, { panel, post, changed, submittedAt: stored?.submitted_at ?? null });
    const local = this.isLocked ? null : this.#kept.get(`~draft/${panel.id}`);
    this.#saved = textsOf(stored ?? { plan: panel.plan?.template });
    this.#base = stored?.updated_at ?? null;
    this.#hasCopy = Boolean(local);
    this.texts = local?.texts ?? this.#saved;
    if (local && !same(local.texts, this.#saved)) [this.#base, this.#sent] = [local.base, local.sent];
    addEventListener("online", () => this.save());
    onParting(() => this.save());
  }

  get isLocked() {
    return Boolean(this.panel.lock_on_submit && this.submittedAt) || this.refusal?.code === "draft_locked";
  }

  edit(texts) {
    this.texts = texts;
    this.#unsavedSince ??= Date.now();
    if (this.standing === "saved") this.standing = "unsaved";
    this.#saveIn(Math.min(QUIET_MS, this.#unsavedSince + LONGEST_UNSAVED_MS - Date.now()));
    this.#note();
  }

  /** Ends a conflict by going on from these texts. */
  choose(texts) {
    [this.#saved, this.#base, this.texts] = [textsOf(this.rival), this.rival.updated_at, textsOf(texts)];
    this.rival = null;
    return this.save();
  }

  /** Gives the reason that it could not be saved, or null. */
  save(submit = false) {
    return (this.#saving = this.#saving.then(() => this.#attempt(submit)));
  }

  async #attempt(submit) {
    clearTimeout(this.#timer);
    [this.#unsavedSince, this.refusal] = [null, this.isLocked ? this.refusal : null];
    try {
      if (this.rival)
        throw new Refusal({ message: "First choose which version to keep.", code: "draft_changed" }, 409);
      if (this.#sent) await this.#send(this.#sent, false);
      if (submit || (!this.isLocked && !same(this.texts, this.#saved))) await this.#send(this.texts, submit);
      if (!this.refusal) this.standing = same(this.texts, this.#saved) ? "saved" : "unsaved";
    } catch (error) {
      this.refusal = error;
      this.standing = this.rival ? "conflict" : error.mayPass ? "offline" : "refused";
      if (error.mayPass) this.#saveIn(2 * QUIET_MS);
    }
    this.#note();
    return this.refusal;
  }

  async #send(texts, submit) {
    this.#sent = texts;
    this.#note();
    try {
      this.#settle(
        texts,
        await this.post("draft", { panel: this.panel.id, ...texts, submit, base: this.#base }),
      );
    } catch (error) {
      if (!error.mayPass) this.#sent = null;
      if (error.code !== "draft_changed") throw error;
      const stored = error.details?.draft ?? { updated_at: null };
      const isOurs = [texts, this.texts].find((ours) => same(ours, textsOf(stored)));
      if (!isOurs) {
        this.rival = stored;
        throw error;
      }
      this.#settle(isOurs, stored);
      if (submit) await this.#send(texts, true);
    }
  }

  #settle(texts, { updated_at, submitted_at }) {
    [this.#saved, this.#base, this.#sent, this.submittedAt] = [texts, updated_at, null, submitted_at];
  }

  #saveIn(ms) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), ms);
  }

  #note() {
    const isSafe = same(this.texts, this.#saved) && !this.#sent;
    const copy = isSafe ? null : { texts: this.texts, base: this.#base, sent: this.#sent };
    // A tab with nothing unsaved leaves another tab's copy alone.
    if (copy || this.#hasCopy) this.isKeptHere = this.#kept.set(`~draft/${this.panel.id}`, copy);
    this.#hasCopy = !isSafe;
    this.changed();
  }
}
