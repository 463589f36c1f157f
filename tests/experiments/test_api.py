import layla_ref


def test_every_exported_name_loads():
    assert all(getattr(layla_ref, name) for name in layla_ref.__all__)
    assert not hasattr(layla_ref, "nothing")
