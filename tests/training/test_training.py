import json
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import torch
from accelerate.commands.config.config_args import load_config_from_file
from huggingface_hub import ModelCard, RepoCard
from safetensors.torch import load_file
from transformers import AutoModelForSeq2SeqLM, pipeline

from evaluation.metrics import METRICS
from tests.training.language import ADJECTIVES, SYNONYMS
from training.paraphraser.arguments import parse_settings
from training.paraphraser.models import transformer_config
from training.paraphraser.run import train

ROOT = Path(__file__).parents[2]
TINY = str(ROOT / "training/configs/tiny.yaml")


def flags(**values):
    return [text for name, value in values.items() for text in (f"--{name}", str(value))]


def run(config, **values):
    train(parse_settings([config, *flags(use_cpu=True, disable_tqdm=True, validation_items=8, **values)]))


def test_the_pipeline_recovers_the_synonyms_of_a_synthetic_language(synthetic_corpus, tmp_path):
    run(TINY, data=synthetic_corpus, output_dir=tmp_path, max_steps=200, eval_steps=200, save_steps=200, dropout=0)
    pipe = pipeline("lexical-substitution", model=str(tmp_path))
    found = {}
    for word in SYNONYMS:
        is_adjective = word in (*ADJECTIVES, *ADJECTIVES.values())
        other = "table" if word in ("garden", "pencil") else "garden"
        text = f"the {word} window saw the {other} ." if is_adjective else f"the green {word} saw the {other} ."
        found[word] = pipe(text, target=word, pos="ADJ" if is_adjective else "NOUN")[0]["substitute"]
    assert found == SYNONYMS


@pytest.mark.parametrize("family, rank", [("t5", 4), ("bart", 0)])
def test_fine_tuning_changes_the_weights_and_keeps_the_settings(tiny, synthetic_corpus, tmp_path, family, rank):
    options = {"data": synthetic_corpus, "output_dir": tmp_path, "model": tiny(family), "lora_rank": rank}
    options |= {"max_steps": 4, "eval_steps": 2, "save_steps": 2, "warmup_steps": 0, "prompt": "Say: "}
    options |= {"look_ahead": 1, "restrict": "none", "bf16": family == "bart"}
    run(TINY, **options)
    before, after = (load_file(Path(folder) / "model.safetensors") for folder in (tiny(family), tmp_path))
    assert before.keys() == after.keys()
    changed = [name for name in before if not torch.equal(before[name], after[name])]
    assert changed and any("shared" in name for name in changed) == (rank == 0)
    pipe = pipeline("lexical-substitution", model=str(tmp_path))
    assert pipe.checkpoints.prompt == "Say: "
    assert pipe.preset["parts"]["prediction"] == {"type": "prediction", "look_ahead": 1, "restrict": None}
    assert str(Path(tiny(family)).parent) not in (tmp_path / "README.md").read_text()

    with pytest.raises(ValueError, match="another --max_words"):
        run(TINY, **options, max_words=9)
    with pytest.raises(ValueError, match="another --learning_rate"):
        run(TINY, **options, learning_rate=0.1)
    with pytest.raises(ValueError, match="already holds a model"):
        run(TINY, **{**options, "output_dir": tiny(family)})


def test_an_adapter_that_is_saved_alone_gives_what_the_merged_model_gives(tiny, synthetic_corpus, tmp_path):
    options = {"data": synthetic_corpus, "model": tiny("t5"), "lora_rank": 4, "prompt": "Say: ", "learning_rate": 0.1}
    options |= {"max_steps": 2, "warmup_steps": 0, "eval_strategy": "no", "load_best_model_at_end": False}
    for merge in (True, False):
        run(TINY, **options, merge=merge, output_dir=tmp_path / str(merge))
    merged, adapted = (pipeline("lexical-substitution", model=str(tmp_path / name)) for name in ("True", "False"))
    assert not (tmp_path / "False" / "model.safetensors").exists()
    assert adapted.checkpoints.prompt == "Say: " and adapted.preset == merged.preset
    torch.testing.assert_close(adapted.model.state_dict(), merged.model.state_dict())
    before = AutoModelForSeq2SeqLM.from_pretrained(tiny("t5")).state_dict()
    assert any(not torch.equal(weights, before[name]) for name, weights in merged.model.state_dict().items())


def launch_on_two_processes(corpus, output, *extra, **environment):
    launcher = [sys.executable, "-m", "accelerate.commands.launch", "--main_process_port", "0"]
    launcher += ["--config_file", "training/launch/several-gpus.yaml", "training/train_paraphraser.py", TINY]
    options = flags(data=corpus, output_dir=output, use_cpu=True, validation_items=9, save_total_limit=9)
    # An epoch has about 35 steps, so the run stops inside one and goes on into the next.
    options += flags(max_steps=80, eval_steps=20, save_steps=20, logging_steps=5)
    log = output.with_suffix(".log").open("a")
    environment = {**os.environ, "OMP_NUM_THREADS": "1", **environment}
    return subprocess.Popen([*launcher, *options, *extra], cwd=ROOT, env=environment, stdout=log, stderr=log)


def history(output):
    state = json.loads((output / "checkpoint-80" / "trainer_state.json").read_text())
    return [
        {key: entry.get(key) for key in ("step", "loss", "eval_loss", "eval_p_at_1")} for entry in state["log_history"]
    ]


def test_two_processes_stop_resume_push_and_pull(synthetic_corpus, tmp_path, hub, python):
    unbroken, broken = tmp_path / "unbroken", tmp_path / "broken"
    assert launch_on_two_processes(synthetic_corpus, unbroken).wait() == 0, unbroken.with_suffix(".log").read_text()
    assert (unbroken / "checkpoint-80" / "rng_state_1.pth").exists()

    launcher = launch_on_two_processes(synthetic_corpus, broken)
    while not (broken / "checkpoint-40").exists():
        assert launcher.poll() is None, broken.with_suffix(".log").read_text()
        time.sleep(0.01)
    for process in [*psutil.Process(launcher.pid).children(recursive=True), launcher]:
        process.kill()
    launcher.wait()
    assert not (broken / "checkpoint-80").exists()

    push = flags(push_to_hub=True, hub_model_id="owner/tiny", license="mit")
    resumed = launch_on_two_processes(synthetic_corpus, broken, *push, **hub.environment(tmp_path / "pusher"))
    assert resumed.wait() == 0, broken.with_suffix(".log").read_text()
    assert "Resuming from" in broken.with_suffix(".log").read_text()
    assert history(broken) == history(unbroken)

    files = hub.files("owner/tiny")
    assert files["model.safetensors"] == (unbroken / "model.safetensors").read_bytes()
    assert all(name.endswith((".json", ".safetensors", ".md")) and "/" not in name for name in files)
    card = ModelCard(files["README.md"].decode())
    best = max((entry for entry in history(broken) if entry["eval_loss"]), key=lambda entry: entry["eval_p_at_1"])
    assert f"| {best['step']} (these weights) | {best['eval_loss']:.3f} |" in card.text
    assert card.data.license == "mit" and "| pairs a step | 64 |" in card.text

    commit = hub.resolve("owner/tiny", "main")
    hub.commit("owner/tiny", "main", {"model.safetensors": b"a later mistake"})
    pull = f"""
import paralsw, transformers
pipe = transformers.pipeline("lexical-substitution", model="owner/tiny", revision="{commit}")
print(pipe("the green table saw the garden .", target="table", top_k=3))
"""
    local = pipeline("lexical-substitution", model=str(unbroken))("the green table saw the garden .", target="table")
    pulled = python(pull, **hub.environment(tmp_path / "puller"))
    assert repr(local[0]["sequence"]) in pulled
    assert python(pull, **hub.environment(tmp_path / "puller"), HF_HUB_OFFLINE="1") == pulled


def test_a_whole_pipeline_goes_to_the_hub_and_back(tiny, tiny_preset, tmp_path, hub, python):
    python(
        f"""
import huggingface_hub, paralsw, transformers
pipe = transformers.pipeline("lexical-substitution", model={tiny("t5")!r}, preset={tiny_preset("default")!r})
pipe.push_to_hub("owner/whole", revision="trial")
api = huggingface_hub.HfApi()
api.create_branch("owner/whole", branch="dev")
api.upload_file(path_or_fileobj=b"Our own card", path_in_repo="README.md", repo_id="owner/whole", revision="dev")
pipe.checkpoint.name_or_path = "models/moved"
pipe.push_to_hub("owner/whole", revision="dev")
pipe.push_to_hub("owner/moved")
pulled = transformers.pipeline("lexical-substitution", model="owner/whole", revision="trial")
assert pulled("It is a small gap.", target="small") == pipe("It is a small gap.", target="small") != []
""",
        **hub.environment(tmp_path),
    )
    files = hub.files("owner/whole", "trial")
    assert "ranker-2.safetensors" in files and not any(name.endswith(".py") for name in files)
    assert not hub.files("owner/whole")
    assert hub.files("owner/whole", "dev")["README.md"] == b"Our own card"
    assert b"models/moved" not in hub.files("owner/moved")["README.md"]
    assert 'pipeline("lexical-substitution", model="owner/whole")' in ModelCard(files["README.md"].decode()).text


@pytest.mark.parametrize("path", sorted(ROOT.glob("training/configs/*.yaml")), ids=lambda path: path.name)
def test_each_config_parses_and_flags_win(path):
    settings = parse_settings([str(path), *flags(data="pairs.tsv", use_cpu=True, learning_rate=0.5)])
    assert settings.training.learning_rate == 0.5
    assert settings.training.metric_for_best_model == "p_at_1" and settings.training.greater_is_better


def test_the_paper_config_has_the_stated_size():
    arguments = parse_settings([str(ROOT / "training/configs/paper.yaml"), *flags(data="a.tsv", use_cpu=True)]).model
    with torch.device("meta"):
        model = AutoModelForSeq2SeqLM.from_config(transformer_config(arguments, arguments.vocabulary_size))
    millions = round(model.num_parameters(only_trainable=True) / 1e6)
    assert f"{millions} million parameters" in (ROOT / "docs" / "training.md").read_text()


def test_a_misspelt_setting_is_named(tmp_path):
    (tmp_path / "a.yaml").write_text("learning_rat: 0.1\n")
    with pytest.raises(ValueError, match="learning_rat"):
        parse_settings([str(tmp_path / "a.yaml")])


def test_accelerate_reads_each_launch_config():
    processes = {p.stem: load_config_from_file(str(p)).num_processes for p in ROOT.glob("training/launch/*.yaml")}
    assert load_config_from_file(str(ROOT / "training/launch/one-gpu.yaml")).gpu_ids == "0"
    assert processes == {"cpu": 1, "one-gpu": 1, "several-gpus": 2, "several-machines": 16}


@pytest.mark.parametrize("name", ["ranker", "gate", *METRICS])
def test_cards_load(name):
    assert "paralsw" in RepoCard.load(ROOT / "hub_cards" / f"{name}.md").data.to_dict()["tags"]
