"""Turns what programs have at hand (the SDKs' objects, records, stream events) into JSON and text."""

from __future__ import annotations

import math
import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    from datetime import date

# They are never read, and one photograph would exceed the size of a request.
MEDIA = ("image", "image_url", "input_image", "input_audio", "input_file", "file")


class Setting(TypedDict, total=False):
    """What every call may bring."""

    messages: Iterable[Any] | None
    """The conversation so far, in OpenAI's or Anthropic's form. Its tool results are knowledge."""
    data: Mapping[str, Any] | Iterable[Any] | None
    """Knowledge for this call: a list of records, or a mapping from a table's or file's name to records or text."""
    now: str | date | None
    you: str | int | None
    currency: str | None
    reference: str | None
    """A label for the entry, where the call is recorded."""


class TextSetting(Setting, total=False):
    context: str | None
    """The message that is answered. It is never evidence."""


def is_a(value: object, module: str, name: str) -> bool:
    """`isinstance` that imports nothing: a module that is not loaded has no instances."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def plain(value: Any) -> Any:
    """A copy of `value` that JSON can hold."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else str(plain(key)): plain(each) for key, each in value.items()}
    if hasattr(value, "_asdict"):
        return plain(value._asdict())
    if isinstance(value, (list, tuple)):
        return [plain(each) for each in value]
    return plain(unwrapped(value))


def unwrapped(value: Any) -> Any:
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    if is_a(value, "decimal", "Decimal"):
        if value.is_finite() and value == int(value):
            return int(value)
        return float(value) if not value.is_finite() or value == type(value)(repr(float(value))) else f"{value:f}"
    if is_a(value, "pandas", "DataFrame"):
        return (value.reset_index() if any(value.index.names) else value).to_dict("records")
    if "pandas" in sys.modules and sys.modules["pandas"].isna(value) is True:
        return None
    if hasattr(value, "isoformat"):
        return value.isoformat()
    if is_a(value, "enum", "Enum"):
        return value.value
    if is_a(value, "uuid", "UUID"):
        return str(value)
    if hasattr(value, "keys"):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Iterable) and not isinstance(value, (bytes, bytearray)):
        return list(value)
    raise TypeError(f"a {type(value).__name__} cannot be sent to warrant; turn it into a dict, a string or a number")


def plain_messages(messages: Any) -> list[Any]:
    """A whole response of OpenAI's stands for the messages that it holds."""
    items = plain(messages)
    if not isinstance(items, list):
        raise TypeError("messages must be a list of messages")
    flat: list[Any] = []
    for item in items:
        if not isinstance(item, dict):
            flat.append(item)
        elif item.get("choices"):
            flat.append(item["choices"][0].get("message"))
        elif item.get("object") == "response":
            flat += item.get("output") or []
        elif item.get("role") == "user" and isinstance(item.get("content"), list):
            flat.append({**item, "content": [block for block in item["content"] if type_of(block) not in MEDIA]})
        else:
            flat.append(item)
    return flat


def plain_data(data: Any) -> dict[str, Any]:
    files = plain(data)
    if isinstance(files, list):
        return {"records.json": files}
    if not isinstance(files, dict):
        raise TypeError("data must be a list of records, or a mapping from names to records or text")
    return {name if "." in name or isinstance(rows, str) else f"{name}.json": rows for name, rows in files.items()}


def plain_setting(setting: Mapping[str, Any], known: Iterable[str]) -> dict[str, Any]:
    arguments: dict[str, Any] = {}
    for name, value in setting.items():
        if name not in known:
            raise TypeError(f"unexpected keyword argument {name!r}")
        if value is None:
            continue
        if name in ("messages", "data"):
            arguments[name] = plain_messages(value) if name == "messages" else plain_data(value)
        else:
            arguments[name] = str(plain(value))
    return arguments


def member(value: Any, name: str) -> Any:
    return value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)


def type_of(block: Any) -> Any:
    return member(block, "type")


def text_of(draft: Any) -> str:
    """What a string, message or whole response says to the user. Empty for one that only calls tools."""
    if isinstance(draft, str):
        return draft
    if choices := member(draft, "choices"):
        return text_of(member(choices[0], "message"))
    if member(draft, "object") == "response":
        texts = (text_of(item) for item in member(draft, "output") if type_of(item) == "message")
        return "\n\n".join(texts)
    content = member(draft, "content")
    if member(draft, "role") is None or not (content is None or isinstance(content, (str, list, tuple))):
        raise TypeError(f"expected a string, or a message or response of an SDK, and not a {type(draft).__name__}")
    if content is None or isinstance(content, str):
        return content or ""
    # Citations cut a sentence into blocks, which therefore join with nothing between them.
    return "".join(
        block if isinstance(block, str) else member(block, "text") or ""
        for block in content
        if isinstance(block, str) or type_of(block) in ("text", "output_text")
    )


def delta_of(chunk: Any) -> str:
    """The text that an event of a stream adds."""
    if chunk is None or isinstance(chunk, str):
        return chunk or ""
    if (choices := member(chunk, "choices")) is not None:
        first = (choice for choice in choices if not member(choice, "index"))
        return "".join(member(member(choice, "delta"), "content") or "" for choice in first)
    kind, delta = type_of(chunk), member(chunk, "delta")
    if kind is None:
        raise TypeError(f"expected a string or an event of an SDK's stream, and not a {type(chunk).__name__}")
    if kind in ("response.output_text.delta", "content.delta"):
        return str(delta)
    return str(member(delta, "text")) if kind == "content_block_delta" and type_of(delta) == "text_delta" else ""
