import copy
import unicodedata

import pytest
import tokenizers
import torch
from shortcuts import prompter_for
from small_models import tokenizer

from slender_tasks.corpora.rows import Row
from slender_tasks.corpora.schema import Schema
from slender_tasks.decoding.choosing import Scores, Turn, advance
from slender_tasks.decoding.engines import Engines
from slender_tasks.decoding.replies import Reasoning, Reply, Vocabulary

END = 2


def wishing(text, doubted=(), **settings):
    """The reply of a model that would like to write this text, and otherwise prefers low token ids.

    It is sure of each token but those of the `doubted` text.
    """
    reply = Reply(Vocabulary(tokenizer(), [END]), [1], 40, **settings)
    wishes = tokenizer().encode(text)
    while not reply.done:
        logits = -torch.arange(len(tokenizer()), dtype=torch.float)
        wish = wishes.pop(0) if wishes else END
        if tokenizer().decode([wish]) in doubted:
            logits /= 100
        logits[wish] = 0.1 if tokenizer().decode([wish]) in doubted else 9
        advance([Turn(reply, 0)], Scores(logits[None]))
    return reply


def only(word):
    return lambda: Engines(tokenizer(), [END]).for_grammar(f'root ::= "{word}"\n')


def test_a_grammar_starts_after_the_reasoning():
    reply = wishing("hmm </think> no", make_matcher=only("yes"), reasoning=Reasoning("<think>", "</think>", True))
    assert (reply.thoughts(), reply.answer(), reply.cut_off) == ("hmm </think>", "yes", False)


def test_a_stop_string_does_not_fire_inside_the_reasoning():
    reply = wishing("a STOP b </think> c STOP d", until=["STOP"], reasoning=Reasoning("<think>", "</think>", True))
    assert (reply.thoughts(), reply.answer()) == ("a STOP b </think>", " c ")


def test_a_reply_that_reaches_its_cap_is_cut_off():
    reply = wishing("a " * 50)
    assert (len(reply.tokens), reply.cut_off) == (40, True)


def grounded(wish, doubted=()):
    question = prompter_for(Schema.of(["LOC"]), "slender", "grounded").questions(Row("From Accra to Lima"))[0]
    engines, grounding = Engines(tokenizer(), [END]), question.grounding()
    reply = wishing(wish, doubted, make_matcher=lambda: engines.for_grammar(question.grammar()), grounding=grounding)
    return reply.text()


@pytest.mark.parametrize("stray", ["Paris | LOC", "to Paris | LOC", "From | CITY", "Accra | LOC"])
def test_a_grounded_reply_ends_at_an_absent_name_an_unknown_type_or_a_repeat(stray):
    assert grounded(f"Accra | LOC; {stray}; Lima | LOC") == "Accra | LOC"


def test_a_grounded_reply_may_list_names_in_any_order():
    assert grounded("Lima | LOC; Accra | LOC") == "Lima | LOC; Accra | LOC"


def test_a_grounded_reply_ends_at_an_unlikely_item_unless_it_is_the_first():
    wish = "From | LOC; Accra | LOC; to | LOC; Lima | LOC"
    assert grounded(wish, doubted=["From", " to"]) == "From | LOC; Accra | LOC"
    assert grounded(wish, doubted=[";"]) == wish


def test_a_grounded_reply_is_none_only_by_the_models_own_wish():
    question = prompter_for(Schema.of(["LOC"]), "slender", "grounded").questions(Row("Lima"))[0]
    engines, vocabulary = Engines(tokenizer(), [END]), Vocabulary(tokenizer(), [END])
    replies = [
        Reply(
            vocabulary,
            [1],
            9,
            (),
            lambda: engines.for_grammar(question.grammar()),
            question.grounding(),
        )
        for _ in range(2)
    ]
    here, none, lima = (tokenizer().encode(word)[0] for word in ("Here", "None", "Lima"))
    logits = torch.zeros(2, len(tokenizer()))
    logits[:, [here, none, lima]] = torch.tensor([[3.0, 2.0, 1.0], [2.0, 3.0, 1.0]])
    advance([Turn(reply, place) for place, reply in enumerate(replies)], Scores(logits))
    assert [reply.tokens for reply in replies] == [[lima], [none]]


def test_a_steps_refused_tokens_are_replaced_together_and_a_draft_goes_on_after_them():
    wanted, asked = tokenizer().encode("Accra and Lima"), []
    replies = [Reply(Vocabulary(tokenizer(), [END]), [1], 9, make_matcher=only("Accra and Lima")) for _ in range(5)]
    logits = torch.zeros(len(wanted), len(tokenizer()))
    logits[:, tokenizer().encode("no")] = 2
    logits[range(len(wanted)), wanted] = 1

    class Counted(Scores):
        def ranked(self, places, masks):
            asked.append(len(places))
            return super().ranked(places, masks)

    advance([Turn(reply, 0, wanted[:-1]) for reply in replies], Counted(logits))
    assert [reply.tokens for reply in replies] == [wanted] * 5
    assert asked == [5] * len(wanted)


def test_decomposed_text_can_be_forced_under_a_tokenizer_that_composes_it():
    composing, word = copy.deepcopy(tokenizer()), unicodedata.normalize("NFD", "Ọ̀yọ́")
    composing.backend_tokenizer.normalizer = tokenizers.normalizers.NFC()
    assert (
        wishing("no", make_matcher=lambda: Engines(composing, [END]).for_grammar(f'root ::= "{word}"\n')).answer()
        == word
    )
