import pytest
from transformers import pipeline

from paralsw.search import rule_index

RULES = """\
quiet\tcalm
road\tstreet
heavy\tdeep
snow\tsleet
old\tancient
router\tgateway
runs\tuses
big\tenormous
large\tvast
shops\tstores
can\tmay
cost\tprice
maps\tcharts
error\tmistake
quick\trapid
run\texecute
make\tbuild
test\ttrial
short\tbrief
guide\tmanual
start\tbeginning
label\ttag
red\tcrimson
unk\tunknown
box\tcrate
black\tdark
hole\tpit
huge\tgiant
shore\tcoast
fast\trapid
train\trailcar
not\tnever
three\tseveral
brown\ttan
"""


def alike(results):
    """For comparing results whose scores differ by rounding."""
    return [{k: pytest.approx(v, abs=1e-4) if isinstance(v, float) else v for k, v in own.items()} for own in results]


@pytest.fixture(scope="package", autouse=True)
def index_cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("indexes")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(rule_index, "cached_assets_path", lambda *_: folder)
        yield folder


@pytest.fixture(scope="package")
def rule_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "pairs.tsv"
    path.write_text(RULES)
    return path


@pytest.fixture(scope="package")
def make_search(tiny, rule_file):
    def make(**options):
        models = {"similarity_model": tiny("bert"), "fluency_model": tiny("gpt2"), "entailment_model": tiny("nli")}
        return pipeline("paraphrase-search", model=tiny("t5"), **{"rules": rule_file, **models, **options})

    return make


@pytest.fixture(scope="package")
def search(make_search):
    return make_search()
