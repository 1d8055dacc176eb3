"""Studies for tests."""

from dataclasses import replace


def with_setup(study, **changes):
    return replace(study, setup=replace(study.setup, **changes))
