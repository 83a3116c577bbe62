"""Write a GGUF model of under a megabyte with random weights: tiny-model.py OUT.

It says nothing of sense, but lets tests reach a real llama.cpp server. A token is a byte.
"""
import sys

import gguf
import numpy

EMBEDDING, FEED_FORWARD = 32, 64
TEMPLATE = "{% for message in messages %}[{{ message.role }}]\n{{ message.content }}\n{% endfor %}[assistant]\n"

vocabulary = {"<unk>": gguf.TokenType.UNKNOWN, "<s>": gguf.TokenType.CONTROL, "</s>": gguf.TokenType.CONTROL}
vocabulary |= {"<0x%02X>" % n: gguf.TokenType.BYTE for n in range(256)}
vocabulary["\u2581"] = gguf.TokenType.NORMAL  # how this tokenizer spells a space

writer = gguf.GGUFWriter(sys.argv[1], arch="llama")
for setting, value in dict(
    block_count=1, head_count=1, embedding_length=EMBEDDING, feed_forward_length=FEED_FORWARD,
    context_length=1 << 16, layer_norm_rms_eps=1e-6, chat_template=TEMPLATE,
    tokenizer_model="llama", token_list=list(vocabulary), token_types=list(vocabulary.values()),
    token_scores=[0.0] * len(vocabulary),
).items():
    getattr(writer, "add_" + setting)(value)

generator = numpy.random.default_rng(seed=7)
for names, shape in [
    ("token_embd output", (len(vocabulary), EMBEDDING)),
    ("output_norm blk.0.attn_norm blk.0.ffn_norm", (EMBEDDING,)),
    ("blk.0.attn_q blk.0.attn_k blk.0.attn_v blk.0.attn_output", (EMBEDDING, EMBEDDING)),
    ("blk.0.ffn_gate blk.0.ffn_up", (FEED_FORWARD, EMBEDDING)),
    ("blk.0.ffn_down", (EMBEDDING, FEED_FORWARD)),
]:
    for name in names.split():
        weights = generator.uniform(-0.1, 0.1, shape).astype("float32")
        if name == "output":  # keep bytes outside ASCII from the likeliest tokens: the server rejects bad UTF-8
            weights[3 + 128 : 3 + 256] = 0
        writer.add_tensor(name + ".weight", weights)

for step in (writer.write_header_to_file, writer.write_kv_data_to_file, writer.write_tensors_to_file, writer.close):
    step()
