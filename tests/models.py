"""A real but tiny ONNX model, in which the words of one subject share a direction."""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save_model

SUBJECTS = [
    ["car", "automobile", "engine"],
    ["cat", "feline", "kitten"],
    ["star", "galaxy", "telescope"],
]


def make_model(folder, subjects=SUBJECTS):
    words = ["?", *(word for subject in subjects for word in subject)]
    directions = [len(subjects), *(at for at, subject in enumerate(subjects) for _ in subject)]
    table = np.eye(len(subjects) + 1, dtype=np.float32)[directions]
    table[0] *= 0.01
    graph = helper.make_graph(
        [helper.make_node("Gather", ["table", "input_ids"], ["last_hidden_state"])],
        "subjects",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, ["texts", "tokens"])],
        [helper.make_tensor_value_info("last_hidden_state", TensorProto.FLOAT, ["texts", "tokens", None])],
        [numpy_helper.from_array(table, "table")],
    )
    (folder / "onnx").mkdir(parents=True)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    save_model(model, folder / "onnx" / "model.onnx")
    tokenizer = {
        "version": "1.0",
        "added_tokens": [],
        "normalizer": {"type": "Lowercase"},
        "pre_tokenizer": {"type": "Whitespace"},
        "model": {
            "type": "WordLevel",
            "unk_token": "?",
            "vocab": {word: at for at, word in enumerate(words)},
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return str(folder)
