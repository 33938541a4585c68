"""A tiny random model of every causal family in transformers."""

import contextlib

import torch
import transformers
from transformers.models.auto.modeling_auto import MODEL_FOR_CAUSAL_LM_MAPPING_NAMES

# These do not answer a text prompt on their own, or are swept as their text part.
LEFT_OUT = {
    "musicgen": "writes audio",
    "musicgen_melody": "writes audio",
    "gemma4_assistant": "drafts for another model",
    "gemma4_unified_assistant": "drafts for another model",
    "gemma3n": "see gemma3n_text",
    "dots3_note": "see dots3_note_text",
}
FAMILIES = sorted(MODEL_FOR_CAUSAL_LM_MAPPING_NAMES.keys() - LEFT_OUT)
VOCABULARY = 50

# Windows and chunks are longer than the self-check's text, and shorter than the prompts.
SIZES = {
    VOCABULARY: "vocab_size unpadded_vocab_size vocab_size_per_layer_input",
    32: "hidden_size d_model n_embd embed_dim emb_dim embedding_size word_embed_proj_dim dim lru_width"
    " hidden_size_global attention_hidden_size input_embedding_size output_embedding_size embedding_dim",
    48: "intermediate_size ffn_dim decoder_ffn_dim encoder_ffn_dim n_inner d_ff dff d_inner moe_intermediate_size"
    " shared_expert_intermediate_size intermediate_size_mlp shared_intermediate_size ffn_hidden_size"
    " expert_ffn_hidden_size dense_intermediate_size moe_shared_expert_intermediate_size",
    4: "num_hidden_layers n_layer n_layers num_layers decoder_layers encoder_layers num_attention_heads n_head n_heads"
    " num_heads decoder_attention_heads encoder_attention_heads num_experts num_local_experts n_routed_experts"
    " moe_num_experts linear_num_value_heads linear_num_key_heads qk_rope_head_dim qk_nope_head_dim rotary_dim",
    2: "num_key_value_heads num_experts_per_tok num_experts_per_token moe_k moe_topk eos_token_id zero_expert_num",
    8: "head_dim d_head kv_channels global_head_dim kv_lora_rank q_lora_rank v_head_dim linear_key_head_dim"
    " linear_head_dim linear_value_head_dim hidden_size_per_layer_input state_size mamba_d_state",
    1: "bos_token_id n_group num_expert_group topk_group first_k_dense_replace",
    0: "pad_token_id num_kv_shared_layers",
    37: "sliding_window attention_chunk_size window_size attention_window_size",
    512: "max_position_embeddings n_positions max_seq_len",
}
SETTINGS = {name: size for size, names in SIZES.items() for name in names.split()}
_MAMBA = {"mamba_n_heads": 4, "mamba_d_head": 16, "mamba_chunk_size": 16}
_ROPE = {"rope_type": "default", "rope_theta": 1e4}
_HYBRID = {
    "layers_block_type": ["linear_attention", "hybrid"] * 2,
    "attention_hidden_size": 64,
    "attention_head_dim": 16,
}
_INDEXED = {
    "indexer_n_heads": 2,
    "indexer_kv_heads": 1,
    "indexer_head_dim": 8,
    "indexer_budget": 16,
    "indexer_compress_ratio": 4,
}
OWN_SETTINGS = {
    "bamba": _MAMBA | {"attn_layer_indices": [1]},
    "blt": {"encoder_hash_byte_group_vocab": 50, "patch_in_forward": False, "use_cache": False},
    "cohere_compass_text": {"rope_parameters": {"full_attention": _ROPE | {"mrope_section": [1, 1, 2]}}},
    "dbrx": {
        "attn_config": {"kv_n_heads": 2, "rope_theta": 1e4, "clip_qkv": 8.0},
        "ffn_config": {"hidden_size": 32, "ffn_hidden_size": 48},
    },
    "dory": {
        "n_input_layers": 2,
        "n_recurrent_layers": 2,
        "n_output_layers": 2,
        "num_hidden_layers": 6,
        "layer_types": ["sliding_attention", "mlp", "full_attention", "mlp", "full_attention", "mlp"],
    },
    "dots1": {"n_shared_experts": 1},
    "gpt_neo": {"attention_types": [[["global", "local"], 2]]},
    "granitemoehybrid": _MAMBA | {"layer_types": ["linear_attention", "full_attention"] * 2},
    "jamba": {"attn_layer_period": 2, "attn_layer_offset": 1},
    "kolibri1_1": {"head_dim": 16, "index_num_heads": 1},
    "lfm2": {"layer_types": ["conv", "full_attention"] * 2},
    "lfm2_moe": {"layer_types": ["conv", "full_attention"] * 2},
    "mamba2": {"head_dim": 16, "n_groups": 1},
    "qwen4_exp": _INDEXED,
    "qwen4_exp_text": _INDEXED,
    "reformer": {"axial_pos_embds": False, "attn_layers": ["local"] * 4, "local_attn_chunk_length": 16},
    "xlstm": {"hidden_size": 128, "embedding_dim": 128},
    "xmod": {"default_language": "en_XX"},
    "zamba": _HYBRID,
    "zamba2": _HYBRID,
    "zaya": {"num_experts_per_tok": 1},
}


def tiny_member(family, **settings):
    """Large weights make its attention sharp, so that a wrong mask or position changes its answers."""
    torch.manual_seed(0)
    config = _shrunk(transformers.AutoConfig.for_model(family), OWN_SETTINGS.get(family, {}) | settings)
    with torch.device("meta"):
        assert transformers.AutoModelForCausalLM.from_config(config).num_parameters() < 1e8
    model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.float32).eval()
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.3) if weight.dim() > 1 else weight.data.add_(torch.randn_like(weight) / 10)
    model.generation_config = transformers.GenerationConfig(eos_token_id=2, pad_token_id=0, use_cache=family != "blt")
    return model


def _shrunk(config, own):
    given = config.to_dict()
    small = {
        name: size for name, size in SETTINGS.items() if name in given and not isinstance(given[name], list | dict)
    }
    small |= {"is_decoder": True} if "is_decoder" in given else {}
    if "kv_lora_rank" in given:
        small |= {"num_key_value_heads": 4, "head_dim": 4, "v_head_dim": 6}
    for name, values in given.items():
        # A setting for each layer keeps one of each of its kinds.
        if isinstance(values, list) and len(values) == given.get("num_hidden_layers"):
            small[name] = (list(dict.fromkeys(values)) * 4)[:4]
    for name in config.sub_configs:
        with contextlib.suppress(AttributeError):
            small[name] = _shrunk(getattr(config, name), own if name == "text_config" else {}).to_dict()
    return type(config)(**small | ({} if "text_config" in small else own))
