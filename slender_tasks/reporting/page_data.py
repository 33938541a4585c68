"""The error browser's data, as blocks of JSON. The page parses a block only when it shows what is in it."""

import json
from contextlib import suppress
from typing import Any

from markupsafe import Markup

from slender_tasks.corpora.rows import Row
from slender_tasks.errors import SlenderError
from slender_tasks.prompting.prompter import Prompter
from slender_tasks.prompting.template import as_plain_text
from slender_tasks.reporting.boards import Board
from slender_tasks.reporting.finding import Member
from slender_tasks.scoring.matching import Mention, mentions
from slender_tasks.scoring.mistakes import KINDS, places

_NONE = -1


def data_blocks(boards: list[Board]) -> dict[str, Markup]:
    """Each dataset's rows once; and for each system, the mistakes, answers and prompts of its first seed."""
    corpora = {key: _Corpus(member) for board in boards for key, member in board.columns.items()}
    numbers = {key: number for number, key in enumerate(corpora)}
    blocks, answers = {}, {}
    for board_number, board in enumerate(boards):
        for number, system in enumerate(board.systems):
            members = list(zip(board.columns, system.runs[0], strict=True))
            blocks[f"mistakes-{board_number}-{number}"] = _block([corpora[key].mistakes(one) for key, one in members])
            for place, (_, member) in enumerate(members):
                if member.tally.parsed:
                    answers[f"answers-{board_number}-{number}-{place}"] = _block(_answers(member))
    blocks |= {f"corpus-{numbers[key]}": _block(corpus.to_json()) for key, corpus in corpora.items()}
    columns = [[numbers[key] for key in board.columns] for board in boards]
    return blocks | answers | {"boards": _block({"kinds": KINDS, "corpora": columns, "answers": list(answers)})}


class _Corpus:
    """Systems make much the same mistakes, so each name of a row is written once and then referred to by number."""

    def __init__(self, member: Member) -> None:
        self.member, self.rows = member, member.result.rows
        self.numbers: dict[tuple[int, Mention], int] = {}
        schema, unit = member.header.label_schema, member.tally.headline.unit
        self.gold = [
            [self._number(index, mention) for mention in mentions(row, row.entities, schema, unit)]
            for index, row in enumerate(self.rows)
        ]

    def mistakes(self, member: Member) -> list[int]:
        """Four numbers for each: the row, the kind, the gold's name and the predicted one."""
        return [
            number
            for index, own in enumerate(member.tally.mistakes)
            for kind, gold, predicted in own
            for number in (index, KINDS.index(kind), self._number(index, gold), self._number(index, predicted))
        ]

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.member.dataset,
            "positions": self.member.result.unit == "span",
            "nested": self.member.header.label_schema.nested,
            "tokenised": all(row.tokens and " ".join(row.tokens) == row.text for row in self.rows),
            "texts": [row.text for row in self.rows],
            "gold": self.gold,
            "names": [(*mention[:2], places(self.rows[index], mention)) for index, mention in self.numbers],
        }

    def _number(self, index: int, mention: Mention | None) -> int:
        return _NONE if mention is None else self.numbers.setdefault((index, mention), len(self.numbers))


def _answers(member: Member) -> dict[str, Any]:
    texts = ["\n\n".join(answer.text for answer in answers) for answers in member.result.answers]
    return {"answers": texts, **_prompt(member)}


def _prompt(member: Member) -> dict[str, Any]:
    """With `TEXT` for the row. It is `whole` where it has its examples, which it can if every row has the same."""
    header, settings = member.header, member.header.settings
    if settings and settings.shots and settings.options.examples != "similar" and len(header.prompt) == 1:
        with suppress(SlenderError):
            examples = member.result.examples = list(member.result.examples)
            prompter = Prompter(settings, header.label_schema, (), examples)
            if examples and prompter.digest == header.signature.prompt:
                return {"prompt": as_plain_text(prompter.turns(Row("TEXT"), "")), "whole": True}
    return {"prompt": "\n\n".join(header.prompt.values()), "whole": not header.signature.shots}


def _block(value: Any) -> Markup:
    """Inside a script element only `<` can start markup."""
    return Markup(json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", r"\u003c"))
