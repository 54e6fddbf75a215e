"""How unlikely it is that one word was typed for another, in the lexicon's units."""

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column + row / 2) for row, keys in enumerate(_KEY_ROWS) for column, key in enumerate(keys)}
_SOUND_ALIKE = ("aeiouy", "csz", "ck", "mn", "dt")

_NAME_PREFIXES = "nxyztf"
_TWO_SLIPS = 40


def _are_neighbours(one: str, other: str) -> bool:
    if one not in _KEYS or other not in _KEYS:
        return False
    (row, column), (other_row, other_column) = _KEYS[one], _KEYS[other]
    return abs(row - other_row) <= 1 and abs(column - other_column) <= 1


def slip_cost(typed: str, meant: str) -> int:
    """A change at either end costs more, since that is how names and abbreviations are made: `nbytes`, `calc`."""
    same = next((n for n, (a, b) in enumerate(zip(typed, meant, strict=False)) if a != b), min(len(typed), len(meant)))
    before = typed[same - 1 : same]
    wrong, right = typed[same:], meant[same:]
    if len(wrong) > 1 and wrong[1::-1] + wrong[2:] == right:
        return 0 if same else 6
    if wrong == right[1:]:
        if right[0] == before:
            return 0
        return 20 if not same else 16 if not wrong else 6
    if wrong[1:] == right:
        if wrong[0] == before:
            return 30 if same == 1 and before in _NAME_PREFIXES else 2 if right else 8
        is_near = _are_neighbours(wrong[0], before) or _are_neighbours(wrong[0], right[:1])
        if not same:
            return 30 if is_near and wrong[0] not in _NAME_PREFIXES else 56
        return 24 if not right else 8 if is_near or wrong[0] in "aeiou" else 12
    if wrong[1:] == right[1:]:
        sounds_alike = any(wrong[0] in group and right[0] in group for group in _SOUND_ALIKE)
        cost = 12 if sounds_alike or _are_neighbours(wrong[0], right[0]) else 20
        return cost + (20 if not same else 8 if len(wrong) == 1 else 0)
    # Letters in another order, or a syllable lost or said twice, are the likeliest pairs of slips.
    if sorted(typed) == sorted(meant):
        return _TWO_SLIPS - 22
    longer, shorter = sorted((wrong, right), key=len, reverse=True)
    if shorter and longer[2:] == shorter and same > 1:
        return _TWO_SLIPS - 18
    # With another ending, it is more often another word.
    return _TWO_SLIPS - 12 if typed[-2:] == meant[-2:] and same else _TWO_SLIPS
