import json
import os

import pytest
import torch
from transformers import AutoModelForSeq2SeqLM

from paralsw.files.model_folders import staged_folder
from paralsw.files.outputs import check_outputs, write_atomically


def save(folder, *names, **adapter):
    with staged_folder(folder) as staging:
        for name in names:
            (staging / name).parent.mkdir(exist_ok=True)
            (staging / name).write_text(json.dumps(adapter))
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("sizes", [("5GB", "20KB"), ("20KB", "5GB"), ("20KB", "60KB")])
def test_the_weights_that_were_saved_last_are_those_that_load(tiny, tmp_path, sizes):
    model = AutoModelForSeq2SeqLM.from_pretrained(tiny("t5"))
    for size in sizes:
        model.shared.weight.data += 1
        with staged_folder(tmp_path) as staging:
            model.save_pretrained(staging, max_shard_size=size)
            saved = set(os.listdir(staging))
    assert set(os.listdir(tmp_path)) == saved
    assert torch.equal(AutoModelForSeq2SeqLM.from_pretrained(tmp_path).shared.weight, model.shared.weight)


def test_saving_removes_what_would_load_and_keeps_the_rest(tmp_path):
    others = {"README.md", "model.fp16.safetensors", "checkpoint-1/model.safetensors", "training_args.bin"}
    adapter = {"adapter_config.json", "adapter_model.safetensors"}
    save(tmp_path, *others, *adapter, "pytorch_model.bin", "added_tokens.json", "part/model.safetensors")
    new = {"model.safetensors", "part/model-00001-of-00001.safetensors", "part/model.safetensors.index.json"}
    assert save(tmp_path, *new) == others | new
    assert save(tmp_path, *adapter, base_model_name_or_path=str(tmp_path)) == others | new | adapter
    assert "model.safetensors" not in save(tmp_path, *adapter, base_model_name_or_path="owner/model")


def test_a_write_protected_model_is_left_whole(tmp_path):
    before = save(tmp_path, "model.safetensors", "config.json")
    (tmp_path / "model.safetensors").chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        save(tmp_path, "model.safetensors.index.json", "config.json")
    assert set(os.listdir(tmp_path)) == before


def test_a_write_looks_at_its_destination_again(tmp_path, key):
    check_outputs({"the output": tmp_path / "out"})
    key.save(tmp_path / "out")
    with pytest.raises(FileExistsError, match="is a key file"):
        write_atomically(tmp_path / "out", b"new")


def test_an_input_folder_stands_for_its_files(tmp_path):
    (tmp_path / "config.json").touch()
    check_outputs({"the output": tmp_path / "new.txt"}, [tmp_path, "owner/model", None])
    for outputs, folder in [({"the output": tmp_path / "config.json"}, None), ({}, tmp_path / "new")]:
        with pytest.raises(ValueError, match="inside the input folder"):
            check_outputs(outputs, [tmp_path], folder)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root may give a file to any group")
def test_the_rights_of_one_group_do_not_pass_to_another(tmp_path):
    (tmp_path / "original").touch(0o640)
    os.chown(tmp_path / "original", -1, os.getegid() + 1)
    write_atomically(tmp_path / "copy", b"", original=tmp_path / "original")
    assert (tmp_path / "copy").stat().st_mode & 0o777 == 0o600
