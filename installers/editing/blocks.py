"""Our text between marker comments, and front matter values, in Markdown and other text files."""

import io
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.util import load_yaml_guess_indent

from tokendiet.core.plugins.agent import Block
from tokendiet.installers.editing.values import UneditableError

FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(.*?)^---[ \t]*(?:\r?\n|\Z)", re.DOTALL | re.MULTILINE)
# Markers in a fenced example are the user's text.
FENCE = r"^(?P<fence>```|~~~)(?s:.*?)^(?P=fence)"


def apply(text: str, block: Block) -> str:
    marked = "\n".join([_marker(block, "begin"), block.text, _marker(block, "end")])
    if spans := _spans(text, block):
        (start, end), *copies = spans
        text = _without(text, copies)
        text = text if text[start:end].replace("\r\n", "\n") == marked else text[:start] + marked + text[end:]
    elif text:
        body = text.removesuffix("\n")
        text = f"{body}\n\n{marked}{text[len(body) :]}"
    else:
        text = marked + "\n"
    return _with_front_matter(text, block.front_matter or {})


def revert(text: str, block: Block, original: str) -> str:
    """Makes the block and its front matter as they are in `original`, the file's text from before our edits."""
    spans = _spans(text, block)
    if not spans:
        return text
    if earlier := _spans(original, block):
        text = text[: spans[0][0]] + original[slice(*earlier[0])] + text[spans[0][1] :]
    else:
        text = _without(text, spans)
    values = _front_matter(original)[0] if block.front_matter else {}
    return _with_front_matter(text, {key: values.get(key) for key in block.front_matter or {}})


def holds(text: str, block: Block) -> bool:
    return bool(_spans(text, block))


def _marker(block: Block, edge: str) -> str:
    if block.file.endswith((".md", ".mdc")):
        return f"<!-- {block.marker}:{edge} -->"
    return f"{'//' if block.file.endswith('.js') else '#'} {block.marker}:{edge}"


def _spans(text: str, block: Block) -> list[tuple[int, int]]:
    begin, end = _marker(block, "begin"), _marker(block, "end")
    pattern = rf"{FENCE}|^[ \t]*(?P<marker>{re.escape(begin)}|{re.escape(end)})(?=[ \t]*\r?$)"
    found = [match for match in re.finditer(pattern, text, re.MULTILINE) if match["marker"]]
    for index, match in enumerate(found):
        if match["marker"] != (end if index % 2 else begin) or (index + 1 == len(found) and index % 2 == 0):
            lone = found[index - index % 2]
            line = text.count("\n", 0, lone.start()) + 1
            raise UneditableError(f"has a lone marker on line {line} ({lone['marker']})")
    return [(first.start(), last.end()) for first, last in zip(found[::2], found[1::2], strict=True)]


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    for start, end in reversed(spans):
        before, after = text[:start], text[end:]
        text = before[:-2] + after if before.endswith("\n\n") else before + after.removeprefix("\n")
    return text


def _front_matter(text: str) -> tuple[dict[str, Any], YAML, str]:
    """The values, a writer that keeps their layout, and the rest of the text."""
    yaml = YAML()
    yaml.preserve_quotes = True
    yaml.width = 1 << 20
    match = FRONT_MATTER.match(text)
    if not match:
        return {}, yaml, text
    try:
        values, indent, offset = load_yaml_guess_indent(match[1], yaml=yaml)
    except (YAMLError, ValueError, TypeError) as error:
        raise UneditableError(f"has front matter that is not valid YAML ({' '.join(str(error).split())})") from error
    if not isinstance(values, dict) and match[1].strip():
        raise UneditableError("has front matter that is not a YAML mapping")
    yaml.indent(sequence=indent, offset=offset)
    return values or {}, yaml, text[match.end() :]


def _with_front_matter(text: str, wanted: dict[str, Any]) -> str:
    """A value of None takes its key out."""
    if not wanted:
        return text
    values, yaml, body = _front_matter(text)
    changed = {key: value for key, value in wanted.items() if values.get(key) != value}
    if not changed:
        return text
    for key, value in changed.items():
        if value is None:
            del values[key]
        else:
            values[key] = value
    if not values:
        return body
    stream = io.StringIO()
    yaml.dump(values, stream)
    return f"---\n{stream.getvalue()}---\n{body}"
