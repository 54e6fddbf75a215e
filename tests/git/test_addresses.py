import pytest

from docsreview.errors import UserError
from docsreview.git.addresses import parse_address, parse_branch


@pytest.mark.parametrize(
    "typed",
    [
        " https://github.com/Owner/Name/ \r\n",
        "HTTPS://GitHub.com:443/Owner/Name.git",
        "github.com/Owner/Name",
        "git@github.com:Owner/Name.git",
        "ssh://git@github.com:22/Owner/Name.git",
        "git clone https://github.com/Owner/Name.git",
        "https://github.com/Owner/Name?tab=readme#install",
        "https://github.com/Owner/Name/blob/main/README.md",
        "https://github.com/Owner/Name/tree/main/docs",
        "https://github.com/Owner/Name/pull/12",
    ],
)
def test_every_spelling_of_an_address_is_the_same_repository(typed):
    address = parse_address(typed)
    assert (address.web_url, address.name, address.branch) == ("https://github.com/Owner/Name", "Owner/Name", "")


@pytest.mark.parametrize("page", ["tree/v2", "-/tree/v2", "src/branch/v2"])
def test_the_page_of_a_branch_chooses_that_branch(page):
    assert parse_address(f"https://example.com/owner/name/{page}") == ("https://example.com/owner/name", "v2")


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("", "not a web address"),
        ("--upload-pack=x", "not a web address"),
        ("ftp://example.com/a/b", "not a web address"),
        ("https://example.com:port/a/b", "not a web address"),
        ("https://example.com/a\nb", "not a web address"),
        ("https://example.com/", "no repository"),
        ("https://me:secret@example.com/a/b", "Leave the user name and password out"),
        pytest.param("https://example.com/" + "a/" * 100_000, "longer than 400", id="too long"),
    ],
)
def test_a_bad_address_is_refused_with_its_cause(typed, complaint):
    with pytest.raises(UserError, match=complaint):
        parse_address(typed)


def test_a_branch_is_tidied():
    assert parse_branch(" refs/heads/release/1.0 ") == "release/1.0"


@pytest.mark.parametrize("typed", ["-x", "a b", "a..b", "a:b", "*", "a.lock", "a/"])
def test_what_cannot_be_a_branch_is_refused(typed):
    with pytest.raises(UserError):
        parse_branch(typed)
