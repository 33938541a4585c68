"""Reads [grammar, tokens] pairs as JSON, and prints for each whether llama.cpp's own sampler lets the tokens through.

It is a program of its own, since the library brings another OpenMP than PyTorch's.
"""

import json
import sys
from ctypes import CDLL, POINTER, Structure, byref, c_bool, c_char_p, c_float, c_int32, c_int64, c_size_t, c_void_p


class ModelParameters(Structure):
    _fields_ = [("opaque", c_int64 * 32)]


class Candidate(Structure):
    _fields_ = [("id", c_int32), ("logit", c_float), ("p", c_float)]


class Candidates(Structure):
    _fields_ = [("data", POINTER(Candidate)), ("size", c_size_t), ("selected", c_int64), ("sorted", c_bool)]


def accepts(grammar, tokens):
    sampler = c_void_p(llama.llama_sampler_init_grammar(vocabulary, c_char_p(grammar.encode()), c_char_p(b"root")))
    assert sampler, grammar
    for token in tokens:
        candidate = Candidate(token, 1, 0)
        llama.llama_sampler_apply(sampler, byref(Candidates(POINTER(Candidate)(candidate), 1, -1, False)))
        if candidate.logit != 1:
            return False
        llama.llama_sampler_accept(sampler, token)
    return True


llama = CDLL(sys.argv[1])
llama.llama_model_default_params.restype = ModelParameters
for name in "llama_model_load_from_file", "llama_model_get_vocab", "llama_sampler_init_grammar":
    getattr(llama, name).restype = c_void_p
llama.llama_backend_init()
model = c_void_p(llama.llama_model_load_from_file(sys.argv[2].encode(), llama.llama_model_default_params()))
vocabulary = c_void_p(llama.llama_model_get_vocab(model))
print(json.dumps([accepts(*case) for case in json.load(sys.stdin)]))
