"""What each call takes and gives."""

import asyncio
import dataclasses
import datetime
import decimal
import json
import sqlite3
import subprocess
import sys
from collections import namedtuple
from pathlib import Path
from types import SimpleNamespace

import pytest
from warrant_check import AsyncChecker, Checker, InputError

SUPPORT = Path(__file__).parent.parent / "support"
RIGHT, WRONG, UNKNOWN = "The Summit Tent costs $310.", "The Summit Tent costs $130.", "The zorb frobnicates."
QUESTION = [{"role": "user", "content": "How much is the Summit Tent?"}]
ORDER = json.dumps({"order_id": "A-17", "total": 40, "currency": "USD"})


class Model(SimpleNamespace):
    """As the SDKs' objects are: attributes, and pydantic's `model_dump`."""

    def model_dump(self):
        return vars(self)


def test_the_four_calls(checker):
    verdict = checker.check_claim(RIGHT)
    assert verdict and verdict.parts[0].evidence[0].line == 2
    verdict = checker.check_claim(WRONG)
    assert not verdict and verdict.reason == "contradiction"
    assert checker.check_claim({"is": [{"count": "products"}, 2]}).verified
    reply = checker.check_reply("It costs $130.", messages=QUESTION)
    assert (bool(reply), reply.decision, reply.corrected) == (False, "block", "It costs $310.")
    assert checker.check_reply(RIGHT).corrected is None
    figure = checker.compute({"max": ["products", "Price"]})
    assert (figure.value, figure.unit) == (310, "USD") and checker.check_claim(figure.sentence)
    assert ["Ridge Pack", "Maker", "Altura"] in [fact.triple for fact in checker.lookup("Ridge Pack").facts]


def test_spans_index_the_string(checker):
    text = f"Café 🏕 frobnicates. {WRONG}"
    sentence = checker.check_reply(text).sentences[-1]
    assert text[slice(*sentence.span)] == WRONG
    assert text[slice(*sentence.parts[0].correction.span)] == "$130"


def test_bad_input_is_an_error_and_the_checker_goes_on(checker):
    for text, messages in [("", None), (RIGHT, [{"role": "wizard"}]), ("\ud800", None), ("a" * 9_000_000, None)]:
        with pytest.raises(InputError):
            checker.check_reply(text, messages=messages)
    with pytest.raises(InputError, match="no column"):
        checker.compute({"max": ["products", "Colour"]})
    for draft, setting in [(None, {}), (RIGHT, {"message": []}), (RIGHT, {"data": [object()]})]:
        with pytest.raises(TypeError):
            checker.check_reply(draft, **setting)
    assert checker.check_reply(RIGHT).decision == "send"


def test_records_of_any_usual_kind_are_data(checker):
    due = datetime.date(2025, 3, 4)
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row
    for records in (
        [{"name": "Quill Pen", "price": decimal.Decimal("3.10"), "due": due, "weight": float("nan")}],
        [dataclasses.make_dataclass("Item", ["name", "price"])("Quill Pen", 3.1)],
        {"items": [namedtuple("Item", "name price")("Quill Pen", 3.1)]},
        {"items.csv": "name,price\nQuill Pen,3.10\n"},
        database.execute("select 'Quill Pen' as name, 3.1 as price").fetchall(),
    ):
        assert checker.check_claim("The Quill Pen costs $3.10.", data=records, now=due), records
    database.close()
    assert not checker.check_claim("The Quill Pen costs $3.10.")


def test_the_checkers_own_data_joins_that_of_a_call():
    with Checker(data={"pens": [{"name": "Quill Pen", "price": 3}]}) as checker:
        inks = {"inks": [{"name": "Sepia Ink", "price": 5}]}
        assert checker.check_reply("The Quill Pen costs $3. The Sepia Ink costs $5.", data=inks)


def test_the_objects_of_the_sdks_are_taken_as_they_are(checker):
    function = Model(name="get_order", arguments='{"order_id": "A-17"}')
    call = Model(role="assistant", content=None, tool_calls=[Model(id="1", type="function", function=function)])
    use = Model(type="tool_use", id="1", name="get_order", input={"order_id": "A-17"})
    photograph = {"role": "user", "content": [{"type": "image", "source": {"data": "a" * 9_000_000}}]}
    said = "The total of A-17 is $41."
    for messages, draft in [
        (
            [Model(choices=[Model(message=call)]), {"role": "tool", "tool_call_id": "1", "content": ORDER}],
            Model(choices=[Model(message=Model(role="assistant", content=said))]),
        ),
        (
            [
                Model(object="response", output=[Model(type="function_call", call_id="1", **vars(function))]),
                {"type": "function_call_output", "call_id": "1", "output": ORDER},
            ],
            Model(object="response", output=[Model(type="message", role="assistant", content=[said])]),
        ),
        (
            [
                photograph,
                Model(role="assistant", content=[use]),
                {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": ORDER}]},
            ],
            Model(role="assistant", content=[Model(type="thinking"), Model(type="text", text=said)]),
        ),
    ]:
        assert checker.check_reply(draft, messages=messages).corrected == "The total of A-17 is $40."


def test_assert_grounded_names_the_sentence(checker):
    checker.assert_grounded(RIGHT)
    checker.assert_grounded(UNKNOWN, allow_review=True)
    with pytest.raises(AssertionError, match="review.*\n.*zorb"):
        checker.assert_grounded(UNKNOWN)
    with pytest.raises(AssertionError, match="310 USD, not 130 USD"):
        checker.assert_grounded(WRONG, allow_review=True)


def scripted(*drafts):
    def generate(messages):
        generate.seen.append(list(messages))
        return drafts[len(generate.seen) - 1]

    generate.seen = []
    return generate


def test_guard_feeds_the_reason_back(checker):
    generate = scripted(WRONG, "It costs $310.")
    answer = checker.guard(generate, QUESTION)
    assert (answer.text, answer.source) == ("It costs $310.", "model")
    assert [check.decision for check in answer.checks] == ["block", "send"]
    assert "310 USD, not 130 USD" in generate.seen[1][-1]["content"]
    assert len(QUESTION) == 1


@pytest.mark.parametrize(
    ("drafts", "options", "expected"),
    [
        ([WRONG] * 3, {}, (RIGHT, "corrected")),
        ([UNKNOWN] * 2, {"retries": 1, "fallback": "Sorry."}, ("Sorry.", "fallback")),
        ([f"{WRONG} {UNKNOWN}"], {"retries": 0, "fallback": lambda last: last.decision}, ("block", "fallback")),
        ([UNKNOWN], {"allow_review": True}, (UNKNOWN, "model")),
        ([{"role": "assistant", "content": None, "tool_calls": []}], {}, ("", "model")),
    ],
)
def test_guard_is_bounded(checker, drafts, options, expected):
    generate = scripted(*drafts)
    assert checker.guard(generate, QUESTION, **options)[:2] == expected
    assert len(generate.seen) == len(drafts)


def test_guard_counts_the_tool_results_that_generate_adds(checker):
    def generate(messages):
        messages.append({"role": "function", "name": "get_order", "content": ORDER})
        return "The total of A-17 is $40."

    assert checker.guard(generate, QUESTION, retries=0).source == "model"


@pytest.mark.parametrize("expected", json.loads((SUPPORT / "streams.json").read_text(encoding="utf-8")))
@pytest.mark.parametrize("size", [1, 7, 1000])
def test_a_stream_gives_the_same_pieces_however_it_is_cut(checker, expected, size):
    text = "".join(piece for piece, _ in expected)
    chunks = (text[at : at + size] for at in range(0, len(text), size))
    assert [[piece.text, piece.decision] for piece in checker.stream(chunks)] == expected


def test_a_piece_comes_out_before_the_stream_ends(checker):
    chunks = iter(
        [
            Model(choices=[Model(index=0, delta=Model(content="The Summit Tent "))]),
            Model(type="content_block_delta", delta=Model(type="thinking_delta", thinking="Hm")),
            Model(type="content_block_delta", delta=Model(type="text_delta", text="costs $310. ")),
            Model(type="text", text="costs $310. "),
            Model(type="response.output_text.delta", delta="It weighs "),
            "the rest",
        ]
    )
    assert next(checker.stream(chunks)).text == f"{RIGHT} "
    assert list(chunks) == ["the rest"]


def test_the_async_checker_does_the_same(products):
    async def chunks():
        yield f"{RIGHT} The "
        yield "Ridge Pack costs $15."

    async def main():
        script = scripted(WRONG, RIGHT)
        async with AsyncChecker(products) as checker:
            calls = [asyncio.ensure_future(checker.check_claim(text)) for text in [WRONG, RIGHT] * 5]
            await asyncio.sleep(0)
            calls.pop(0).cancel()
            assert [verdict.verified for verdict in await asyncio.gather(*calls)] == [True] + [False, True] * 4
            assert (await checker.compute({"count": "products"})).value == 2
            assert (await checker.lookup("Ridge Pack")).things == ["Ridge Pack"]
            assert (await checker.guard(lambda messages: asyncio.sleep(0, script(messages)), QUESTION)).text == RIGHT
            assert [piece.decision async for piece in checker.stream(chunks())] == ["send", "block"]
            assert (await checker.summarize(SUPPORT / "conversations.jsonl")).block == 1
            with pytest.raises(AssertionError, match="not grounded"):
                await checker.assert_grounded(WRONG)

    asyncio.run(main())


def test_a_log_is_summarized(checker):
    summary = checker.summarize(SUPPORT / "conversations.jsonl")
    assert (summary.conversations, summary.replies, summary.send, summary.review, summary.block) == (5, 4, 2, 1, 1)
    assert summary.reasons["block"] == {"contradiction": 1}
    assert summary.findings[0][:5] == (1, 4, "block", "contradiction", "The Ridge Pack costs $15.")
    assert [error.split(":")[0] for error in summary.errors] == ["conversation 4", "conversation 5, message 2"]
    assert "\x1b" not in str(summary)


def test_the_command_reads_each_form_of_log(products, tmp_path):
    messages = [*QUESTION, {"role": "assistant", "content": WRONG}]
    lines = "\ufeff" + "\r\n".join(map(json.dumps, messages))
    for content in (json.dumps(messages, indent=1), json.dumps([messages]), json.dumps({"input": messages}), lines):
        (tmp_path / "log").write_text(content, encoding="utf-8")
        command = [sys.executable, "-B", "-m", "warrant_check", tmp_path / "log", "-k", products, "--json"]
        summary = json.loads(subprocess.check_output(command))
        assert (summary["conversations"], summary["block"]) == (1, 1)


def test_lookup_finds_what_a_document_says(tmp_path):
    page = tmp_path / "terms.md"
    page.write_text("# Visits\n\nDogs are welcome on a lead.\n\n# Returns\n\nPlants cannot be sent back.\n")
    with Checker(knowledge=[page]) as checker:
        assert [fact.triple for fact in checker.lookup("dog").facts] == [
            ["Visits", "says", "Dogs are welcome on a lead."]
        ]
        assert [fact.line for fact in checker.lookup("returns").facts] == [7]
        assert not checker.lookup("parking").facts
