class WarrantError(Exception):
    """Nothing was judged. Never take it for a pass."""


class InputError(WarrantError):
    """The checker works, but refused this call's text, formula, data or messages."""
