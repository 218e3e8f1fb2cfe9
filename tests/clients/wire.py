"""The streaming reply formats of four model APIs.

Usage for request n is 1000*n fresh input tokens, 200 read from cache, 30 written to it (Anthropic only), 10+n output.
"""

import json
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Json = dict[str, Any]


class Call(NamedTuple):
    name: str
    arguments: Any
    namespace: str | None = None


class Turn(NamedTuple):
    number: int
    model: str
    text: str
    call: Call | None


def anthropic_messages(turn: Turn) -> Iterator[Json | str]:
    n, model, text, call = turn
    usage = {"input_tokens": 1000 * n, "cache_read_input_tokens": 200, "cache_creation_input_tokens": 30}
    message = {"id": f"msg_{n}", "type": "message", "role": "assistant", "model": model, "stop_reason": None}
    yield {"type": "message_start", "message": {**message, "content": [], "usage": {**usage, "output_tokens": 1}}}
    blocks: list[tuple[Json, Json]] = [({"type": "text", "text": ""}, {"type": "text_delta", "text": text})]
    if call:
        start = {"type": "tool_use", "id": f"toolu_{n}", "name": call.name, "input": {}}
        blocks.append((start, {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}))
    for index, (block, delta) in enumerate(blocks):
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if call else "end_turn", "stop_sequence": None}
    yield {"type": "message_delta", "usage": {"output_tokens": 10 + n}, "delta": stop}
    yield {"type": "message_stop"}


def openai_responses(turn: Turn) -> Iterator[Json | str]:
    n, model, text, call = turn
    item: Json
    if call is None:
        item = {"type": "message", "id": f"msg_{n}", "role": "assistant", "status": "completed"}
        item["content"] = [{"type": "output_text", "text": text, "annotations": []}]
    else:
        item = {"id": f"fc_{n}", "call_id": f"call_{n}", "name": call.name, "status": "completed"}
        if isinstance(call.arguments, str):
            item.update(type="custom_tool_call", input=call.arguments)
        else:
            item.update(type="function_call", arguments=json.dumps(call.arguments))
        if call.namespace:
            item["namespace"] = call.namespace
    usage = {
        "input_tokens": 1000 * n + 200,
        "input_tokens_details": {"cached_tokens": 200},
        "output_tokens": 10 + n,
        "output_tokens_details": {"reasoning_tokens": 3},
        "total_tokens": 1001 * n + 210,
    }
    head = {"id": f"resp_{n}", "object": "response", "model": model}
    yield {"type": "response.created", "response": {**head, "output": []}}
    yield {"type": "response.output_item.done", "output_index": 0, "item": item}
    yield {"type": "response.completed", "response": {**head, "status": "completed", "output": [item], "usage": usage}}


def openai_chat(turn: Turn) -> Iterator[Json | str]:
    n, model, text, call = turn
    head = {"id": f"chatcmpl-{n}", "object": "chat.completion.chunk", "created": 0, "model": model}
    delta: Json = {"role": "assistant", "content": text}
    if call:
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        delta["tool_calls"] = [{"index": 0, "id": f"call_{n}", "type": "function", "function": function}]
    usage = {
        "prompt_tokens": 1000 * n + 200,
        "prompt_tokens_details": {"cached_tokens": 200},
        "completion_tokens": 10 + n,
        "total_tokens": 1001 * n + 210,
    }
    finish = "tool_calls" if call else "stop"
    yield {**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]}
    yield {**head, "choices": [{"index": 0, "delta": {}, "finish_reason": finish}], "usage": usage}
    yield "[DONE]"


def gemini_content(turn: Turn) -> Iterator[Json | str]:
    n, _, text, call = turn
    parts: list[Json] = [{"text": text}]
    if call:
        parts.append({"functionCall": {"name": call.name, "args": call.arguments}})
    usage = {
        "promptTokenCount": 1000 * n + 200,
        "cachedContentTokenCount": 200,
        "candidatesTokenCount": 10 + n,
        "totalTokenCount": 1001 * n + 210,
    }
    yield {
        "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": "STOP"}],
        "usageMetadata": usage,
    }


ROUTES: dict[str, Callable[[Turn], Iterator[Json | str]]] = {
    "/messages": anthropic_messages,
    "/responses": openai_responses,
    "/chat/completions": openai_chat,
    ":streamGenerateContent": gemini_content,
    ":generateContent": gemini_content,
}


def server_sent(event: Json | str) -> str:
    if isinstance(event, str):
        return f"data: {event}\n\n"
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"
