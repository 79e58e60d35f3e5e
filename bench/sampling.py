"""Collects and summarises samples."""

from collections.abc import Callable, Iterable


def sample_alternately[T](round_count: int, *samplers: Callable[[], T]) -> list[list[T]]:
    """Returns `round_count` results for each sampler, after a warm-up.

    Each round calls every sampler once, so that a change in the machine's load affects all of them equally.
    """
    warm_up_count = max(1, round_count // 4)
    rounds = [[sample() for sample in samplers] for _ in range(warm_up_count + round_count)]
    return [list(results) for results in zip(*rounds[warm_up_count:], strict=True)]


def get_percentile(values: Iterable[float], percent: float) -> float:
    sorted_values = sorted(values)
    return sorted_values[min(len(sorted_values) - 1, int(len(sorted_values) * percent / 100))]
