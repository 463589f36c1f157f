"""The oracle: judges another implementation against the specification.

::

    from layla_ref.oracle import Port, assert_conforms

    def test_my_port():
        assert_conforms(Port({"pom.add": my_add}))
"""

from layla_ref.oracle.checks.commands import Options, assert_conforms, check, check_trace, replay
from layla_ref.oracle.checks.reports import as_junit, as_text
from layla_ref.oracle.checks.verdict import Check, Failure, Report
from layla_ref.oracle.protocol.port import REFERENCE, Port

__all__ = [
    "REFERENCE",
    "Check",
    "Failure",
    "Options",
    "Port",
    "Report",
    "as_junit",
    "as_text",
    "assert_conforms",
    "check",
    "check_trace",
    "replay",
]
