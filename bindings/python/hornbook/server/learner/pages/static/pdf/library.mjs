// PDF.js, which is fetched from this server when a reading first needs it.

const address = (name) => new URL(`../pdfjs/${name}`, import.meta.url).href;
let failures = 0;

/** Gives the opened document, and the class that lays a page's words over its picture. */
export async function openPdf(data) {
  // A browser remembers that a module failed to load, so another try needs another address.
  const again = failures ? `?try=${failures}` : "";
  try {
    const { getDocument, GlobalWorkerOptions, TextLayer } = await import(address(`pdf.min.mjs${again}`));
    GlobalWorkerOptions.workerSrc = address(`pdf.worker.min.mjs${again}`);
    const pdf = await getDocument({
      data,
      cMapUrl: address("cmaps/"),
      iccUrl: address("iccs/"),
      standardFontDataUrl: address("standard_fonts/"),
      wasmUrl: address("wasm/"),
    }).promise;
    return { pdf, TextLayer };
  } catch (error) {
    failures += 1;
    throw error;
  }
}
