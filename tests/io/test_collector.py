import gc

import pytest

from hornbook._io.collector import collector_paused


def test_the_collector_runs_again_after_a_failure():
    def fail():
        with collector_paused():
            raise ValueError(gc.isenabled())

    with pytest.raises(ValueError, match="False"):
        fail()

    assert gc.isenabled()


def test_a_collector_that_was_off_stays_off():
    with collector_paused():
        with collector_paused():
            pass
        assert not gc.isenabled()
