from docsreview.git.ancestry import newest_commits
from docsreview.git.trees import WorkingTree
from tests.checkouts import Checkout


def test_an_earlier_answer_never_changes_the_result(tmp_path):
    checkout = Checkout(tmp_path)
    for _ in range(30):
        checkout.commit({})
    git, commits = WorkingTree(tmp_path).git, checkout.git("rev-list", "HEAD").split()
    # The same head, a near one, a far one, a later one, and what a shallow clone gave.
    for known in (commits[1:6], commits[3:8], commits[24:29], commits[:5], commits[2:4], []):
        assert newest_commits(git, commits[1], 5, known) == commits[1:6]
