# python: 3.12
import collections


def frequencies(items, strict):
    if strict:
        import collections.abc
        assert isinstance(items, collections.abc.Sequence)
    return collections.Counter(items)  # want: warning possibly-unbound


frequencies("aab", True)
frequencies("aab", False)
