"""The newest commits of the first-parent history."""

from collections.abc import Callable, Sequence

_FEW_NEW_COMMITS = 20


def newest_commits(git: Callable[..., bytes], head: str, count: int, known: Sequence[str] = ()) -> list[str]:
    """`known` is an earlier answer, which spares git the walk. A shorter one may be of a clone that is deeper now."""

    def walk(length: int) -> list[str]:
        return git("rev-list", "--first-parent", f"-n{length}", head).decode().split()

    if len(known) == count and known[0] in (new := walk(_FEW_NEW_COMMITS)):
        return [*new[: new.index(known[0])], *known][:count]
    return walk(count)
