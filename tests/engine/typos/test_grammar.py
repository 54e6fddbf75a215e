import pytest

from docsreview.engine.edits import Edit, apply_edits


def mended(checkout, text, path="README.md"):
    edits = [
        Edit(each.line, each.column, each.text, each.fix) for each in checkout.write({path: text}).findings("typo")
    ]
    return apply_edits(text.encode(), edits).data.decode()


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("Open the the door.", "Open the door."),
        ("The the door is open.", "The door is open."),
        ("The door is open, and it it painted red.", "The door is open, and it is painted red."),
        ("It is still still worth the trip.", "It is still worth the trip."),
        ("Open the\nthe door.", "Open the\ndoor."),
        ("Return a empty list.", "Return an empty list."),
        ("It needs an unique key and a hour.", "It needs a unique key and an hour."),
        ("Send a HTTP request to an URL.", "Send an HTTP request to a URL."),
        ("It raises a `IndexError` here.", "It raises an `IndexError` here."),
        ("It is shared by the original an the copy.", "It is shared by the original and the copy."),
        ("It is larger then the limit.", "It is larger than the limit."),
        ("It takes more that one step.", "It takes more than one step."),
        ("Each job has it's own queue.", "Each job has its own queue."),
        ("We skip the file because its not there.", "We skip the file because it's not there."),
        ("Put the key in you repository.", "Put the key in your repository."),
        ("Stop if your not the owner.", "Stop if you're not the owner."),
        ("The name is read form the file.", "The name is read from the file."),
        ("Lets try the other way.", "Let's try the other way."),
        ("The key can be use to sign.", "The key can be used to sign."),
        ("The job will creates a folder.", "The job will create a folder."),
        ("The job does not exists in the queue.", "The job does not exist in the queue."),
        ("The value will used by the caller.", "The value will be used by the caller."),
        ("We need to creates the folder.", "We need to create the folder."),
        ("This method return the size.", "This method returns the size."),
        ("Stop it by remove the file.", "Stop it by removing the file."),
        ("It is the number of example in the set.", "It is the number of examples in the set."),
        ("Drop the characters that needs to be escaped.", "Drop the characters that need to be escaped."),
        ("It needs at lease two of them.", "It needs at least two of them."),
        ("The steps are as follow:", "The steps are as follows:"),
    ],
)
def test_the_wrong_word_is_mended(checkout, wrong, right):
    assert mended(checkout, wrong) == right


@pytest.mark.parametrize(
    "sentence",
    [
        "We know that that rule is rare, and it had had its day.",
        "What it is is a very very long long integer.",
        "You can log in in the usual way.",
        "| the | the |\n|---|---|\n| to be | be it |",
        "It is a user, a one-off, a European, an heir and an unusual case.",
        "It is a SQL or an SQL query, an historic or a historic one, and an Euler path.",
        "If a is larger than b, then a and b are swapped, and plan A applies.",
        "If the file is larger then we stop.",
        "The rows form a table, and they form the basis of it.",
        "It's time to go, and it's fine if you're late.",
        "Do your best to give you access to it.",
        "The door can be open or the work can be complete.",
        "Make it return the size, and let it run.",
        "It shows the worker as it last described itself, and when it last ran.",
        "This function call returns the size.",
        "It is a list of keys that contains the name.",
        "All it does is return to the caller.",
        "We chose the first one, and we sent the letter.",
        "It leads to changes the user can see.",
    ],
)
def test_good_english_is_left_alone(checkout, sentence):
    assert checkout.write({"README.md": sentence}).fixes("typo") == []


@pytest.mark.parametrize(
    ("path", "wrong", "right"),
    [
        ("a.go", "// Open the\n// the big door.\n", "// Open the\n// big door.\n"),
        (
            "a.java",
            "/**\n * Open the door of\n * of\n * the house.\n */",
            "/**\n * Open the door\n * of\n * the house.\n */",
        ),
        (
            "a.py",
            "# Open the door for the\n\n# the house is warm.\n",
            "# Open the door for the\n\n# the house is warm.\n",
        ),
        ("a.java", "/** @param name name of the user */", "/** @param name name of the user */"),
        ("a.java", "/** Throws a {@link IOException} here. */", "/** Throws an {@link IOException} here. */"),
    ],
)
def test_comment_markers_and_tags_are_seen_through(checkout, path, wrong, right):
    assert mended(checkout, wrong, path) == right
