import torch
from small_models import tokenizer

from slender_tasks.decoding.guides import Engines
from slender_tasks.decoding.replies import Reasoning, Reply, Vocabulary

END = 2


def wishing(text, **settings):
    """The reply of a model that would like to write this text, and otherwise prefers low token ids."""
    reply = Reply(Vocabulary(tokenizer(), [END]), [1], 40, **settings)
    wishes = tokenizer().encode(text)
    while not reply.done:
        logits = -torch.arange(len(tokenizer()), dtype=torch.float)
        logits[wishes.pop(0) if wishes else END] = 1
        reply.append(reply.choose(int(logits.argmax()), logits))
    return reply


def only(word):
    return lambda: Engines(tokenizer(), [END]).for_grammar(f'root ::= "{word}"\n')


def test_a_grammar_starts_after_the_reasoning():
    reply = wishing("hmm </think> no", make_guide=only("yes"), reasoning=Reasoning("<think>", "</think>", True))
    assert (reply.thoughts(), reply.answer(), reply.cut_off) == ("<think>hmm </think>", "yes", False)


def test_a_stop_string_does_not_fire_inside_the_reasoning():
    reply = wishing("a STOP b </think> c STOP d", until=["STOP"], reasoning=Reasoning("<think>", "</think>", True))
    assert (reply.thoughts(), reply.answer()) == ("<think>a STOP b </think>", " c ")


def test_a_reply_that_reaches_its_cap_is_cut_off():
    reply = wishing("a " * 50)
    assert (len(reply.tokens), reply.cut_off) == (40, True)
