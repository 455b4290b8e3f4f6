"""How long `apply` keeps a person waiting for the indexes."""

from underprompt.cli._indexing import wont_finish


def test_it_stops_early_only_when_enough_tenants_show_that_the_rest_wont_fit():
    assert wont_finish(spent=4, done=10, tenants=500, allowed=60)
    assert not wont_finish(spent=4, done=10, tenants=100, allowed=60)
    assert not wont_finish(spent=40, done=1, tenants=500, allowed=60)
    assert not wont_finish(spent=1, done=5, tenants=500, allowed=60)
