import pytest
import requests

from docsreview.net.client import open_session


def test_the_client_reaches_a_private_address_only_when_told_to(github):
    with open_session() as session, pytest.raises(requests.RequestException):
        session.get(github.url)
    with open_session(allow_private=True) as session:
        assert session.get(github.url).status_code == 404


def test_a_netrc_file_does_not_replace_our_token(github, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login somebody password something\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    with open_session(allow_private=True) as session:
        sent = session.get(github.url, headers={"Authorization": "Bearer ours"}).request
    assert sent.headers["Authorization"] == "Bearer ours"
