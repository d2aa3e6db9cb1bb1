import weakref

from engine.core.caching import remembering


class Counter:
    def __init__(self):
        self.calls = 0
        self.double = remembering(self._double, 8)

    def _double(self, number):
        self.calls += 1
        return 2 * number


def test_a_result_is_worked_out_once_and_its_owner_is_freed_at_once():
    counter = Counter()
    assert [counter.double(2), counter.double(2), counter.calls] == [4, 4, 1]

    reference = weakref.ref(counter)
    del counter

    assert reference() is None
