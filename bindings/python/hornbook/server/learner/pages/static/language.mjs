// The page's own words, in the learner's language. The English is the key to the catalogue that the page came with.

const catalogue = JSON.parse(document.getElementById("catalogue")?.textContent ?? "{}");

/** For writing dates, numbers and lists. */
export const locale = document.documentElement.lang === "en" ? "en-GB" : document.documentElement.lang;

const PLACE = /\{(\w+)\}/g;
const written = (value) => (typeof value === "number" ? value.toLocaleString(locale) : value);
const filled = (message, values) => message.replace(PLACE, (_, name) => written(values[name]));

/** `t("Page {page}", { page })`. The message must be written out, so that it can be extracted. */
export const t = (message, values = {}) => filled(catalogue[message] ?? message, values);

/** `tn("{count} word", "{count} words", count)`. */
export function tn(one, many, count, values = {}) {
  const forms = catalogue[one] ?? [one, many];
  return filled(forms[count === 1 ? 0 : 1], { count, ...values });
}

/** As `t`, where a value may be an element. Gives the children for `el`. */
export function tParts(message, values) {
  const parts = (catalogue[message] ?? message).split(PLACE);
  return parts.map((part, at) => (at % 2 ? written(values[part]) : part));
}
