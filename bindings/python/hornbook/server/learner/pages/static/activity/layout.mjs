// Where the chat sits beside the work: its side, its width, and whether it is open.

import { find } from "../elements.mjs";
import { t } from "../language.mjs";
import { settings } from "../server.mjs";
import { shelf } from "../storage.mjs";
import { iconButton } from "../widgets.mjs";

const [NARROWEST, WIDEST] = [24, 60];
const narrow = matchMedia("(max-width: 52rem)");

export class Layout {
  #desk = find("#desk");
  #kept = shelf(settings.address);
  #state = { ai_width: settings.layout.ai_width ?? 36, collapsed: false, ...this.#kept.get("~layout") };
  #isPoppedUp = false;
  #isAllowed = true;
  #isAlone = false;
  #report;
  #chat;

  constructor(chat, report) {
    [this.#chat, this.#report] = [chat, report];
    this.#desk.dataset.side = settings.ai;
    document.body.dataset.corner = settings.ai === "left" ? "left" : (settings.layout.corner ?? "right");
    this.closer = iconButton("close", t("Hide the chat"), () => this.setOpen(false));
    find("#chat-tools").append(this.closer);
    find("#launcher").onclick = () => this.setOpen(true);
    find("#ai").addEventListener(
      "keydown",
      ({ key }) => key === "Escape" && this.#popsUp && this.setOpen(false),
    );
    // The keyboard follows the order on the screen.
    if (settings.ai === "left") this.#desk.prepend(find("#ai"), find("#divider"));
    narrow.addEventListener("change", () => this.#draw());
    this.#makeResizable(find("#divider"));
  }

  /** In a corner or on a phone, the chat stays shut until it is asked for. */
  get #popsUp() {
    return !this.#isAlone && (settings.ai === "corner" || narrow.matches);
  }

  get #isOpen() {
    return this.#isAllowed && (this.#isAlone || (this.#popsUp ? this.#isPoppedUp : !this.#state.collapsed));
  }

  arrange({ isAllowed, isAlone }) {
    [this.#isAllowed, this.#isAlone] = [isAllowed, isAlone];
    this.#draw();
  }

  /** Marks a chat that is out of view. To open it would take the learner from their work. */
  showNews() {
    find("#launcher").classList.toggle("has-news", !this.#isOpen);
  }

  setOpen(isOpen) {
    find("#launcher").classList.remove("has-news");
    if (!this.#isAllowed || this.#isAlone) return;
    const isChange = isOpen !== this.#isOpen;
    if (this.#popsUp) this.#isPoppedUp = isOpen;
    else this.#state.collapsed = !isOpen;
    this.#draw();
    if (isOpen) this.#chat.reveal();
    else find("#launcher").focus();
    if (isChange) this.#changed();
  }

  #changed() {
    this.#kept.set("~layout", this.#state);
    this.#report({ ...this.#state, ai_open: this.#isOpen });
  }

  #draw() {
    const [isOpen, divider] = [this.#isOpen, find("#divider")];
    find("#ai").hidden = !isOpen;
    find("#launcher").hidden = isOpen || !this.#isAllowed;
    find("#work").hidden = this.#isAlone;
    this.closer.hidden = this.#isAlone || (!this.#popsUp && settings.layout.collapsible === false);
    divider.hidden = !isOpen || this.#isAlone || this.#popsUp || settings.layout.resizable === false;
    divider.ariaValueNow = this.#state.ai_width;
    this.#desk.classList.toggle("alone", this.#isAlone);
    this.#desk.style.setProperty("--ai-width", `${this.#state.ai_width}%`);
  }

  #makeResizable(divider) {
    const towardsWider = settings.ai === "left" ? 1 : -1;
    const resize = (percent) => {
      this.#state.ai_width = Math.round(Math.min(WIDEST, Math.max(NARROWEST, percent)));
      this.#draw();
    };
    const moves = { ArrowLeft: -2 * towardsWider, ArrowRight: 2 * towardsWider, Home: -WIDEST, End: WIDEST };
    divider.onkeydown = ({ key }) => void (key in moves && resize(this.#state.ai_width + moves[key]));
    divider.onkeyup = ({ key }) => void (key in moves && this.#changed());
    divider.onpointerdown = ({ pointerId }) => divider.setPointerCapture(pointerId);
    divider.onlostpointercapture = () => this.#changed();
    divider.onpointermove = ({ pointerId, clientX }) => {
      const { left, right, width } = this.#desk.getBoundingClientRect();
      if (divider.hasPointerCapture(pointerId))
        resize((100 * (towardsWider > 0 ? clientX - left : right - clientX)) / width);
    };
  }
}
