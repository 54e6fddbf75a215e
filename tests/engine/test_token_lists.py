from docsreview.engine.token_lists import TokenList, listed


def test_the_answers_stay_the_same_when_it_turns_into_a_set():
    tokens = TokenList(listed({"kettle"}) + listed(set()) + listed({"tea", "pot"}))
    for _ in range(30):
        asked = ("kettle", "tea", "pot", "ket", "", "tea pot", "pot tea")
        assert [token for token in asked if token in tokens] == ["kettle", "tea", "pot"]
