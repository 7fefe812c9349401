"""What is concluded from the times of a race, given here rather than measured."""

from torch_ext._overview.timing import Race


def test_interrupted_turns_do_not_count_and_too_many_are_reported():
    race = Race({"interrupted": [3.0, 1.05, 40.0, 1.0] * 5, "never left alone": [1.0] + [3.0] * 19})
    assert race.fastest("interrupted") == 1.0
    assert race.is_steady("interrupted")
    assert not race.is_steady("never left alone")
