"""The codecs behind a charset that a web page or an e-mail declares."""

import codecs

from charset_normalizer.constant import IANA_SUPPORTED

from .decoding import WINDOWS

_LABELS = {"sjis": "shift_jis", "windows-31j": "cp932", "windows-874": "cp874", "windows-949": "cp949"}
# Browsers read these as the larger character sets that Windows writes under their names.
_SUPERSETS = {
    "shift_jis": "cp932",
    "euc_jp": "euc_jis_2004",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "euc_kr": "cp949",
    "big5": "cp950",
    "tis_620": "cp874",
}


def codecs_for(label: str) -> tuple[str, ...]:
    """The `legacy` codecs for `decode`. Unicode is known by its bytes, whatever the label says."""
    label = label.lower().removeprefix("x-")
    try:
        codec = codecs.lookup(_LABELS.get(label, label)).name.replace("-", "_")
    except (LookupError, ValueError):
        return WINDOWS
    if codec not in IANA_SUPPORTED or codec == "iso8859_1" or codec.startswith(("ascii", "utf")):
        return WINDOWS
    return (codec, _SUPERSETS[codec]) if codec in _SUPERSETS else (codec,)
