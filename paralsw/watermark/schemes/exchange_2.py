"""Format 2 of the exchange scheme. Its number is reserved here; format 1 is still the one that is written."""

from .exchange_1 import Exchange1


class Exchange2(Exchange1):
    format = 2
