// Between a range on a page and a quotation of it (a W3C TextQuoteSelector), in either view of the page.

const CONTEXT = 32;
const LONGEST_QUOTE = 2000;
const squeezed = (text) => text.replace(/\s/g, "");

/** The element's words on one line, and for each character its node and offset, if it has one. */
function read(element) {
  const [characters, places] = [[], []];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
  for (let node; (node = walker.nextNode()); ) {
    const text = node.data ?? (node.tagName === "SPAN" ? "" : " ");
    for (let offset = 0; offset < text.length; offset += 1) {
      const isSpace = /\s/.test(text[offset]);
      if (isSpace && characters.at(-1) === " ") continue;
      characters.push(isSpace ? " " : text[offset]);
      places.push(isSpace ? null : [node, offset]);
    }
  }
  return { text: characters.join(""), places };
}

/** The part of the range that is in the element, or null. */
export function quoteIn(element, range) {
  if (!range.intersectsNode(element)) return null;
  const { text, places } = read(element);
  const isIn = (place) => place && range.isPointInRange(...place) && range.isPointInRange(place[0], place[1] + 1);
  const start = places.findIndex(isIn);
  if (start < 0) return null;
  const end = Math.min(places.findLastIndex(isIn) + 1, start + LONGEST_QUOTE);
  return {
    type: "TextQuoteSelector",
    exact: text.slice(start, end),
    prefix: text.slice(Math.max(0, start - CONTEXT), start),
    suffix: text.slice(end, end + CONTEXT),
  };
}

/** The range of each quotation that the element holds. White space differs by view, so it is ignored. */
export function rangesIn(element, quotes) {
  if (!quotes.length) return [];
  const found = read(element);
  const [text, places] = [squeezed(found.text), found.places.filter(Boolean)];
  return quotes.flatMap((quote) => {
    const [exact, prefix, suffix] = [quote.exact, quote.prefix ?? "", quote.suffix ?? ""].map(squeezed);
    const inContext = text.indexOf(prefix + exact + suffix);
    const start = inContext < 0 ? text.indexOf(exact) : inContext + prefix.length;
    if (start < 0 || !exact) return [];
    const [range, [lastNode, lastOffset]] = [new Range(), places[start + exact.length - 1]];
    range.setStart(...places[start]);
    range.setEnd(lastNode, lastOffset + 1);
    return [range];
  });
}
