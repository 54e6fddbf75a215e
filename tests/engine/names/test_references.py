import pytest

PACKAGE = {
    "kiln/__init__.py": "from kiln.ovens import *\n",
    "kiln/base.py": "class Device:\n    def switch_on(self): ...\n",
    "kiln/shelves.py": "class Shelf:\n    def heat(self): ...\n",
    "kiln/ovens.py": """
        import threading
        from kiln.base import Device

        class Oven(Device):
            def set_temperature(self, degrees):
                self.degrees = degrees

        class Worker(threading.Thread):
            pass

        def fire_pots(): ...
        """,
}


@pytest.mark.parametrize(
    ("page", "wanted"),
    [
        (":meth:`Oven.swtich_on`", ("swtich_on", "switch_on")),
        (":meth:`~kiln.Oven.heat`", ("heat", None)),
        (":func:`kiln.fire_pot`", ("fire_pot", "fire_pots")),
        (":class:`kiln.oven.Oven`", ("oven", "ovens")),
        (":class:`kiln.base.Shelf`", ("kiln.base.Shelf", "kiln.shelves.Shelf")),
        ("See Also\n--------\nkiln.ovens.glaze", ("glaze", None)),
        (">>> from kiln import Oven, fire_pot", ("fire_pot", "fire_pots")),
        (".. code:: python\n\n   from kiln.ovens import (\n       Oven,\n       Glaze,\n   )", ("Glaze", None)),
    ],
)
def test_a_python_reference_stops_at_its_first_missing_name(found, page, wanted):
    (finding,) = found({**PACKAGE, "docs/a.rst": page + "\n"})
    assert (finding.rule, finding.text, finding.fix) == ("unresolved-reference", *wanted)


@pytest.mark.parametrize(
    "page",
    [
        ":meth:`kiln.Oven.switch_on` and :attr:`Oven.degrees` and :func:`kiln.fire_pots`",
        ":meth:`Worker.start`",
        ":meth:`Device.set_temperature`",
        ":meth:`bakery.Oven.bake`",
        "Edit ``kiln.cfg``, or visit https://kiln.example.com.",
        ":func:`kiln.glaze` was removed.",
        ".. class:: kiln.Hook\n\nSee :class:`kiln.Hook`.",
    ],
)
def test_what_resolves_or_cannot_be_known_is_left_alone(fixes, page):
    assert fixes({**PACKAGE, "docs/a.rst": page + "\n"}) == []


def test_a_member_of_the_same_letters_comes_before_a_near_one(fixes):
    code = "class Oven:\n    def groupby(self):\n        grouper = 1\n"
    assert fixes({"kiln/__init__.py": code, "docs/a.rst": ":meth:`kiln.Oven.Groupby`"}) == [("Groupby", "groupby")]


def test_a_module_that_makes_its_names_may_have_any(fixes):
    assert fixes({"kiln/__init__.py": "def __getattr__(name): ...", "docs/a.rst": ":func:`kiln.glaze`"}) == []


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("a.h", "// Call Oven::%s() first.\nstruct Base { void heatUp(); };\nclass Oven : public Base {};\n"),
        ("Oven.java", "/** See {@link Oven#%s()}. */\nclass Oven extends Base {}\nclass Base {\n  void heatUp() {}\n}"),
        ("a.ts", "/** See {@link Oven.%s}. */\nclass Oven extends Base {}\nclass Base {\n  heatUp(): void {}\n}\n"),
        ("a.rs", "/// See [`Oven::%s`].\nstruct Oven;\ntrait Base { fn heatUp() {} }\nimpl Base for Oven {}\n"),
        (
            "a.go",
            "// Call Oven.%s() first.\npackage a\n\ntype Oven struct {\n\tBase\n}\n\nfunc (b *Base) heatUp() {}\n",
        ),
    ],
)
def test_members_are_inherited_in_every_language(found, path, code):
    assert found({path: code % "heatUp"}) == []
    (finding,) = found({path: code % "heatsUp"})
    assert (finding.rule, finding.text, finding.fix) == ("unresolved-reference", "heatsUp", "heatUp")


def test_a_javadoc_link_to_an_own_member_must_resolve(fixes):
    assert fixes({"Oven.java": "/** See {@link #glaze} and {@link #toString}. */\nclass Oven {}"}) == [("glaze", None)]


def test_an_imported_type_is_not_the_own_one_of_that_name(fixes):
    user = "import java.net.Socket;\n/** See {@link Socket#close}. */\nclass User {}"
    assert fixes({"own/Socket.java": "class Socket {}", "User.java": user}) == []


@pytest.mark.parametrize(
    ("path", "wanted"),
    [
        ("src/options.h", "src/config/options.h"),
        ("src/config/option.h", "src/config/options.h"),
        ("config/options.h", None),
        ("src/generated.h", None),
        ("yours/options.h", None),
    ],
)
def test_a_path_in_backticks_is_mended_only_when_the_file_is_there(fixes, path, wanted):
    files = {"src/config/options.h": "int a;", "README.md": f"See `{path}`."}
    assert fixes(files) == ([(path, wanted)] if wanted else [])
