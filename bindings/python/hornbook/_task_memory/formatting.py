"""The text of a stored file, byte for byte as JavaScript would write it."""

from hornbook_kernel.values import Value, adopt, json_text


def json_file(data: object) -> bytes:
    return f"{indented(adopt(data))}\n".encode()


def indented(value: Value, margin: str = "") -> str:
    """`json.dumps` has this layout, but writes `12.0` and `1e-07`."""
    inner = margin + "  "
    if value and isinstance(value, dict):
        entries = (f"{json_text(key)}: {indented(item, inner)}" for key, item in value.items())
        return f"{{\n{inner}" + f",\n{inner}".join(entries) + f"\n{margin}}}"
    if value and isinstance(value, list):
        items = (indented(item, inner) for item in value)
        return f"[\n{inner}" + f",\n{inner}".join(items) + f"\n{margin}]"
    return json_text(value)
