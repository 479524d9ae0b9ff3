"""Params and clues as Python's values, and results as such values."""

from array import array
from fractions import Fraction
from time import process_time
from types import SimpleNamespace

import pytest

from puzzlec import Expression, Spec, SpecError, load

HOLDER = Spec("param p = 0")


@pytest.mark.parametrize(
    "value",
    [None, True, -3, 2**63, -(7**9000), Fraction(-1, 3), 0.5, 'é\n"\\ {x}', [], [(1, None), {(1, 2): [False]}]],
    ids=lambda value: type(value).__name__,
)
def test_a_value_comes_back_as_it_went_in(value):
    result = HOLDER.with_params(p=value).eval("p")
    assert result == value
    assert type(result) is type(value)


def test_a_huge_integer_goes_in_without_a_search_for_divisors():
    huge, start = 3**800_000, process_time()
    is_kept = HOLDER.with_params(p=huge).eval("p % 1000003") == huge % 1000003
    assert is_kept
    assert process_time() - start < 5


def test_any_fraction_is_put_in_lowest_terms():
    def held(numerator, denominator):
        return HOLDER.with_params(p=SimpleNamespace(numerator=numerator, denominator=denominator))

    assert held(2, -6).eval("text(p)") == "-1/3"
    assert held(-(2**71), -(2**70)).eval("text(p)") == "2"
    with pytest.raises(ValueError, match="denominator of 0"):
        held(1, 0)
    with pytest.raises(TypeError):
        held(1.5, 2)


def test_sequences_and_arrays_are_lists():
    class Array:
        def tolist(self):
            return [1, 2]

    for value in [range(1, 3), array("b", [1, 2]), Array()]:
        assert HOLDER.with_params(p=value).eval("p") == [1, 2]


def test_only_an_expression_is_read_as_source():
    assert HOLDER.with_params(p="1 + 1").eval("p") == "1 + 1"
    assert HOLDER.with_params(p=['", 1, "']).eval("p") == ['", 1, "']
    assert HOLDER.with_params(p=Expression("1 + 1")).eval("p") == 2
    assert HOLDER.eval("p") == 0


def test_a_param_may_have_any_name():
    assert Spec("param source = 1\nparam self = 1", source=2, self=3).eval("source * self") == 6


def test_keys_that_a_dict_could_not_hold_are_kept():
    assert Spec("enum Side = left, right").eval('{left: 1, "left": 2}') == [("left", 1), ("left", 2)]


def test_members_go_in_and_come_out_as_their_names():
    spec = Spec("enum Side = left, right\nparam shut = left\nvar door in Side\nrule door != shut")
    assert spec.with_params(shut="right").solve() == {"door": "left"}


def test_what_is_no_value_is_refused():
    for value in [{1}, b"12", object(), 1j]:
        with pytest.raises(TypeError, match=f"and not {type(value).__name__}"):
            HOLDER.with_params(p=value)
    endless = []
    endless.append(endless)
    for value, message in [(endless, "nested"), (range(10**12), "at most"), (float("nan"), "finite")]:
        with pytest.raises(ValueError, match=message):
            HOLDER.with_params(p=value)


def test_a_picture_takes_its_rows():
    masyu = load("masyu", clues=[["B", None, None], [None, None, "W"], [None, None, None]])
    assert masyu.eval("pearls")[1] == [None, None, "W"]
    assert masyu.count() == 1
    assert load("masyu").with_clues("B . .\n. . W\n. . .").solve() == masyu.solve()


def test_clues_can_name_their_map():
    spec = Spec("var a[1..2], b[1..2] in 1..2")
    assert spec.with_clues([1, 2], "a").with_clues({2: 1}, "b").count() == 2
    with pytest.raises(SpecError, match="could be for any of `a`, `b`"):
        spec.with_clues([1, 2])
