// The one error that the module throws.

export class HornbookError extends Error {
  constructor({ code, message, status, details = [] }, result) {
    super([message, ...details].join("\n  "));
    Object.assign(this, { name: "HornbookError", code, status, result });
  }
}
