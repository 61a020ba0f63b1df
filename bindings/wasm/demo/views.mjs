// Shows the view that the address names, as in #spec/vetting/VET-22.
// A view is a module, loaded when first shown, that may export `show` for the rest of the address.

import { find } from "./elements.mjs";

let shownBefore = false;

export async function showView() {
  const [asked, ...rest] = location.hash.slice(1).split("/");
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.hash === `#${asked}`) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    find(`${link.hash}-view`).hidden = link !== current;
  }
  document.title = `${current.textContent} · Hornbook`;
  const view = await import(`./${current.hash.slice(1)}.mjs`);
  // Until now its controls would have done nothing.
  find(`${current.hash}-view`).inert = false;
  if (shownBefore) find(`${current.hash}-view h1`)?.focus();
  shownBefore = true;
  await view.show?.(...rest);
}
