"""The commits that a checkout's work set out from."""

from docsreview.engine.findings import CheckError
from docsreview.git.snapshots import Checkout

_DEEPEN = "Run `git fetch --unshallow`, or in GitHub Actions give the checkout step `fetch-depth: 0`."


def bases_of(checkout: Checkout, ref: str) -> list[str]:
    """Where the work parted from `ref`, so that what `ref` gained or mended later does not count. Usually one."""
    ref, head = ref.strip(), checkout.working.commit
    merged = _being_merged(checkout)
    if ref.upper() in ("HEAD", "@"):
        # A merge that is being committed brings the other side's faults, which are not its own.
        return [head, *merged] if head else []
    commit = _resolved(checkout, ref)
    if head is None:
        raise CheckError(f"This branch has no commits yet, so it shares none with {ref}. Use --since HEAD.")
    if bases := checkout.try_to_ask("merge-base", "--all", commit, head, *merged):
        return bases.split()
    # A shallow clone hides the parents of its only commit, such as a pull request's merge, but still names them.
    if f"parent {commit}" in checkout.ask("cat-file", "commit", head).partition("\n\n")[0].split("\n"):
        return [commit]
    if _is_shallow(checkout):
        raise CheckError(f"This clone is too shallow to show where the work parted from {ref}. {_DEEPEN}")
    raise CheckError(f"{ref} shares no history with this checkout. Give the branch that the work started from.")


def _being_merged(checkout: Checkout) -> list[str]:
    try:
        return (checkout.git_dir / "MERGE_HEAD").read_text().split()
    except OSError:
        return []


def _is_shallow(checkout: Checkout) -> bool:
    return checkout.ask("rev-parse", "--is-shallow-repository") == "true"


def _resolved(checkout: Checkout, ref: str) -> str:
    if not ref.strip("0"):
        # What CI's variables hold outside a pull request, and on the first push of a branch.
        raise CheckError(f"--since was given {ref or 'nothing'}, which names no commit. Give one, or a branch or tag.")
    if ".." in ref or ref.startswith("^"):
        raise CheckError(f"--since takes one branch, tag or commit, such as origin/main, and {ref} is a range.")
    # A clone in CI has no local branch but the one that is checked out.
    for name in (ref, f"refs/remotes/origin/{ref.removeprefix('refs/heads/')}"):
        if commit := checkout.try_to_ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"):
            return commit
    advice = f"The clone is shallow. {_DEEPEN}" if _is_shallow(checkout) else "Mend its name, or fetch it."
    raise CheckError(f"There is no branch, tag or commit {ref} here. {advice}")
