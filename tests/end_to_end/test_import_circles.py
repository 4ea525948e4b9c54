"""No two files import each other, apart from a module and its children."""

from tools.checks.import_circles import circles
from tools.common.project import ROOT


def circles_among(root, files):
    for name, code in files.items():
        path = root / "crates/one/src" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(code)
    return [[path.name for path in circle] for circle in circles(root)]


def test_the_crates_have_no_circle():
    assert circles(ROOT) == []


def test_a_circle_is_found_through_a_re_export_and_a_qualified_name(tmp_path):
    files = {
        "lib.rs": "pub use a::{Inner as A, Other};",
        "a.rs": "use crate::{b::{self, B}, d::D};",
        "b.rs": "fn f() { super::c::g() }",
        "c.rs": "use std::fmt; use crate::A;",
        "d.rs": "",
    }
    assert circles_among(tmp_path, files) == [["a.rs", "b.rs", "c.rs"]]


def test_children_comments_and_tests_make_no_circle(tmp_path):
    files = {
        "lib.rs": "",
        "a.rs": "use crate::b::B; use child::C;",
        "a/child.rs": "use super::A;",
        "b.rs": '/// [`crate::a`]\nconst B: &str = "crate::a";\n#[cfg(test)]\nmod tests { use crate::a::A; }',
    }
    assert circles_among(tmp_path, files) == []
