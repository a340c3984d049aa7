import pytest

from p2p_hearts.console.forms import RulesDraft
from p2p_hearts.rules import Rules


@pytest.mark.parametrize(
    ("words", "shown"),
    [
        ("passing=cycle", "each way, then none"),
        ("black-maria", "always right"),
        ("black-maria passing=no-hold", "always right"),
        ("black-maria passing=left", "always left"),
    ],
)
def test_the_form_shows_where_passes_will_really_go(words, shown):
    fields = RulesDraft(Rules.parse(words.split())).fields()
    assert {field.label: field.value for field in fields}["Passing"] == shown
