"""``python -m layla_ref`` is the ``layla`` command."""

from layla_ref.cli.main import main

main()
