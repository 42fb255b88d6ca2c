import sys

import pytest

from paralsw.extras import require
from paralsw.search.plot import check_plotting


def test_an_installed_module_is_returned():
    assert require("json", "plot").dumps(1) == "1"


def test_a_missing_extra_gives_the_install_line(monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ImportError, match=r'needs matplotlib.*pip install "\.\[plot\]"'):
        check_plotting("png")
