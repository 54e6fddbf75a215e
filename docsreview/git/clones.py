"""Our bare clone of a repository. Nothing is ever checked out."""

import contextlib
import dataclasses
import fcntl
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from docsreview.engine.text import decode, printable
from docsreview.errors import UserError
from docsreview.git.remotes import TRANSFER_TIMEOUT_SECONDS, DamagedCloneError, NoBranchError, NoRepositoryError, Remote
from docsreview.git.runner import GitError, run_git

LARGEST_CLONE = 20 * 2**30
# The database may be on the same disk.
SPARE_DISK = 100 * 2**20
_DAY_SECONDS = 24 * 3600
_HEADS = "refs/heads/"
_FETCH = ["fetch", "--quiet", "--no-tags", "--no-auto-gc"]
_EMPTY = "This repository has no commits yet. Push one, then scan again."


class Head(NamedTuple):
    branch: str
    commit: str


class _Branches(NamedTuple):
    commits: dict[str, str]
    default: str

    def choose(self, branch: str) -> Head:
        if not self.commits:
            raise UserError(_EMPTY)
        name = branch or self.default or next((each for each in ("main", "master") if each in self.commits), "")
        if name in self.commits:
            return Head(name, self.commits[name])
        some = ", ".join(sorted(self.commits, key=lambda each: (each != self.default, each))[:5])
        cause = f"There is no branch named {name}" if branch else "This repository has no default branch"
        raise UserError(printable(f"{cause}. Choose another in the settings, such as: {some}."))


def _parse_branches(listing: bytes) -> _Branches:
    commits: dict[str, str] = {}
    default = ""
    for line in decode(listing).text.split("\n"):
        value, _, name = line.partition("\t")
        if name == "HEAD" and value.startswith("ref: "):
            default = value.removeprefix(f"ref: {_HEADS}")
        elif name.startswith(_HEADS):
            commits[name.removeprefix(_HEADS)] = value
    return _Branches(commits, default)


def _ask(folder: Path, *arguments: str) -> str:
    # Whoever named the folder vouches for it, even when another user owns it.
    return os.fsdecode(run_git(folder, *arguments, config={"safe.directory": "*"})).removesuffix("\n")


def local_root(folder: Path) -> Path:
    """The top of the checkout, or the bare repository, that `folder` is in."""
    if not folder.is_dir():
        raise UserError(f"There is no folder {folder}. Give the path of a git repository, or its web address.")
    try:
        in_checkout = _ask(folder, "rev-parse", "--is-inside-work-tree") == "true"
        return Path(_ask(folder, "rev-parse", "--show-toplevel" if in_checkout else "--absolute-git-dir"))
    except GitError:
        raise UserError(
            f"{folder} is not a git repository. Run git init and commit there, or use docsreview check on it."
        ) from None


def local_origin(folder: Path) -> str:
    return _ask(folder, "config", "--default=", "--get", "remote.origin.url")


def check_size(size: int) -> None:
    if size > LARGEST_CLONE:
        raise UserError(
            f"This repository has more than {LARGEST_CLONE / 2**30:.3g} GB of history, which is the limit. "
            "Make a shallow clone of it on the server, and add that folder."
        )


class Clone:
    def __init__(self, git_dir: Path) -> None:
        self.git_dir = git_dir

    def fetch(self, remote: Remote, branch: str, *, default: str = "") -> Head:
        """Bring one branch up to date, with its history. An empty name stands for the default branch.

        `default` is that branch's name, if it is known, which saves asking for a list of them all.
        """
        try:
            return self._fetch_head(remote, branch, default)
        except DamagedCloneError:
            self.discard()
            return self._fetch_head(remote, branch, default)

    def _fetch_head(self, remote: Remote, branch: str, default: str) -> Head:
        with self._prepared():
            if name := branch or default:
                with contextlib.suppress(NoBranchError, NoRepositoryError):
                    return Head(name, self._fetch(remote, name, "tip"))
            try:
                branches = self._branches(remote)
            except NoRepositoryError:
                if remote.authorization or remote.url.endswith(".git"):
                    raise
                # Some hosts serve git only under this spelling.
                remote = dataclasses.replace(remote, url=f"{remote.url}.git")
                branches = self._branches(remote)
            name = branches.choose(branch).branch
            # One reference serves every branch: names such as a and a/b could not both be kept.
            return Head(name, self._fetch(remote, name, "tip"))

    def _fetch(self, remote: Remote, branch: str, local_name: str) -> str:
        try:
            remote.run(self.git_dir, _FETCH, f"+{_HEADS}{branch}:{_HEADS}{local_name}", watch=self._check_room)
        finally:
            self._drop_unfinished()
        return _ask(self.git_dir, "rev-parse", f"{_HEADS}{local_name}")

    def _check_room(self) -> None:
        size = 0
        for path in self.git_dir.glob("objects/*/*"):
            with contextlib.suppress(FileNotFoundError):
                size += path.stat().st_size
        check_size(size)
        if shutil.disk_usage(self.git_dir).free < SPARE_DISK:
            raise UserError("The server's disk is nearly full, so the fetch was stopped. Free some, then try again.")

    def _drop_unfinished(self) -> None:
        for path in self.git_dir.glob("objects/pack/tmp_*"):
            path.unlink(missing_ok=True)

    def tidy(self) -> None:
        """Once a day at most: packs what many fetches have brought, and drops what drafts and force-pushes left."""
        stamp = self.git_dir / "tidied"
        config = {"gc.auto": "2000", "gc.autoDetach": "false", "gc.pruneExpire": "2.days.ago", "pack.threads": "1"}
        with contextlib.suppress(GitError, OSError):
            if not stamp.exists() or time.time() - stamp.stat().st_mtime > _DAY_SECONDS:
                with self._prepared():
                    stamp.touch()
                    run_git(self.git_dir, "gc", "--auto", "--quiet", config=config, timeout=TRANSFER_TIMEOUT_SECONDS)

    def discard(self) -> None:
        with self._prepared():
            shutil.rmtree(self.git_dir)

    def borrow(self, folder: Path, branch: str) -> Head:
        """Read a local repository's objects in place, which is instant, and works for shallow and partial clones."""
        local_root(folder)
        listing = _ask(folder, "for-each-ref", "--format=%(objectname)%09%(refname)", _HEADS)
        branches = _parse_branches(os.fsencode(listing))
        current = _ask(folder, "branch", "--show-current")
        if not branch and not current:
            head = Head("HEAD", _ask(folder, "rev-parse", "HEAD"))
        else:
            head = branches._replace(default=current).choose(branch)
        common = folder / _ask(folder, "rev-parse", "--git-common-dir")
        with self._prepared(_ask(folder, "rev-parse", "--show-object-format")):
            (self.git_dir / "objects/info/alternates").write_bytes(os.fsencode(common.resolve() / "objects") + b"\n")
            (self.git_dir / "shallow").unlink(missing_ok=True)
            if (common / "shallow").exists():
                shutil.copyfile(common / "shallow", self.git_dir / "shallow")
        return head

    def has_commit(self, commit: str) -> bool:
        return self._succeeds("cat-file", "-e", f"{commit}^{{commit}}")

    def has_tree(self, tree: str) -> bool:
        return self._succeeds("cat-file", "-e", f"{tree}^{{tree}}")

    def descends_from(self, commit: str, ancestor: str) -> bool:
        return self._succeeds("merge-base", "--is-ancestor", ancestor, commit)

    def _succeeds(self, *arguments: str) -> bool:
        try:
            run_git(self.git_dir, *arguments)
        except GitError:
            return False
        return True

    def renames(self, old_commit: str, new_commit: str) -> dict[str, str]:
        """Each renamed file's new path, by its old one."""
        if old_commit == new_commit:
            return {}
        # Comparing contents can fail in a partial clone; files that moved unchanged are found without it.
        for similarity in ("-M50%", "-M100%"):
            with contextlib.suppress(GitError):
                options = ("-r", "-z", "--name-status", "--diff-filter=R", "-l5000", similarity)
                output = run_git(self.git_dir, "diff-tree", *options, old_commit, new_commit)
                fields = output.decode(errors="surrogateescape").split("\0")
                return dict(zip(fields[1::3], fields[2::3], strict=True))
        return {}

    def has_branches(self, remote: Remote) -> bool:
        with self._prepared():
            return bool(self._branches(remote).commits)

    def fetch_proposed(self, remote: Remote, branch: str) -> str | None:
        """The newest commit of a pull request's branch, if there is such a branch."""
        with self._prepared():
            commit = self._branches(remote).commits.get(branch)
            if commit is None or self.has_commit(commit):
                return commit
            with contextlib.suppress(NoBranchError):
                return self._fetch(remote, branch, "proposed")
            return None

    def push(self, remote: Remote, commit: str, branch: str, *, replacing: str | None) -> None:
        """Fails unless the branch still stands at `replacing`, or for None, does not exist."""
        lease = f"--force-with-lease={_HEADS}{branch}:{replacing or ''}"
        remote.run(self.git_dir, ["push", "--quiet", lease], f"{commit}:{_HEADS}{branch}")

    def _branches(self, remote: Remote) -> _Branches:
        return _parse_branches(remote.run(self.git_dir, ["ls-remote", "--symref"], "HEAD", f"{_HEADS}*"))

    def _is_a_repository(self) -> bool:
        has_parts = all((self.git_dir / part).exists() for part in ("HEAD", "refs", "objects/info"))
        return has_parts and (self.git_dir / "HEAD").read_bytes().startswith(b"ref: refs/")

    @contextlib.contextmanager
    def _prepared(self, object_format: str = "sha1") -> Iterator[None]:
        """The clone exists, and nobody else is changing its references."""
        self.git_dir.mkdir(parents=True, exist_ok=True)
        with self.git_dir.with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            # Under our lock, these can only be left over from a git that was killed.
            for stale in (*self.git_dir.glob("*.lock"), *self.git_dir.glob("refs/heads/*.lock")):
                stale.unlink()
            if not self._is_a_repository():
                # git would otherwise look for one in the folders above.
                shutil.rmtree(self.git_dir)
                self.git_dir.mkdir()
                run_git(self.git_dir, "init", "--quiet", "--bare", "--template=", f"--object-format={object_format}")
            yield
