r"""Lists such as `Accra | LOCATION; Ama Owusu | PERSON_NAME`, as tables and SLENDER answers hold them.

A backslash escapes `;`, `|` or itself. Any other backslash is literal, so `AC\DC` needs no care.
"""

import re

_MARK = re.compile(r"(\\[;|\\]|[;|])")
_NEEDS_ESCAPE = re.compile(r"[;|\\]")


def split_items(text: str) -> list[list[str]]:
    """Each item's fields, stripped and unescaped. An empty item, as after a last `;`, is `[""]`."""
    items: list[list[list[str]]] = [[[]]]
    for position, piece in enumerate(_MARK.split(text)):
        if piece == ";":
            items.append([[]])
        elif piece == "|":
            items[-1].append([])
        else:
            items[-1][-1].append(piece[1] if position % 2 else piece)
    return [["".join(pieces).strip() for pieces in fields] for fields in items]


def escape(name: str) -> str:
    """The field that `split_items` reads back as `name`."""
    return _NEEDS_ESCAPE.sub(r"\\\g<0>", name)
