"""The reference implementation of LAYLA and SOCCER (Rovatsos and Lind, 1999 and 2000).

::

    import layla_ref as layla

    experiment = layla.load("load-5x4")
    results = layla.run(experiment, progress=True)
    print(results)
    layla.plots.cumulative(results).savefig("figure3.png")
"""

import lazy_loader

# The names are listed in __init__.pyi. Each is imported on first use, so that the command line
# does not wait for numpy.
_lazy_name, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    if name == "__version__":
        from importlib.metadata import version

        return version("layla-ref")
    return _lazy_name(name)
