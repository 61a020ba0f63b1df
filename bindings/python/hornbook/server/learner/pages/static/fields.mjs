// A form of one field, such as the one that asks for a learner's code.

import { el } from "./elements.mjs";
import { t } from "./language.mjs";
import { attempt, relate } from "./widgets.mjs";

export const plainCode = (code) => (code ?? "").replace(/[^a-z0-9]/gi, "").toUpperCase();

export const CODE_FIELD = { className: "code", autocapitalize: "characters" };

export function oneField(label, help, properties, submit) {
  const [trouble, note] = [el("div"), el("p.aside", help)];
  const input = el("input", {
    required: true,
    autocomplete: "off",
    spellcheck: false,
    dir: "auto",
    maxLength: 120,
    ...properties,
  });
  const onsubmit = attempt(trouble, () => submit(input.value));
  const field = el("label", label, relate(input, "aria-describedby", note));
  return el(
    "form.stack",
    { onsubmit },
    el("div.one-field", field, el("button.primary", t("Continue"))),
    note,
    trouble,
  );
}
