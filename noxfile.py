"""The project's checks. A bare ``nox`` runs lint, typecheck, tests and docs.

All sessions but ``lowest`` use the current environment, so that torch is installed only once.
"""

import shutil
import sys

import nox

nox.options.default_venv_backend = "none"

SITE = "build/site"
NORMATIVE = [
    *(f"layla_ref/{package}/*" for package in ("games", "utility", "strategy", "social")),
    "layla_ref/[a-z]*.py",
]


def python(session: nox.Session, *arguments: str) -> None:
    """Run a module with the interpreter that runs nox."""
    session.run(sys.executable, "-m", *arguments)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, formatting and the import layers."""
    python(session, "ruff", "check", ".")
    python(session, "ruff", "format", "--check", ".")
    session.run(sys.executable, "-c", "from importlinter.cli import lint_imports_command as c; c()")


@nox.session
def typecheck(session: nox.Session) -> None:
    """Run mypy in strict mode."""
    python(session, "mypy")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests, and require every branch of the normative modules to be covered."""
    if session.posargs:
        python(session, "pytest", *session.posargs)
        return
    python(
        session, "pytest", "-q", "-n", "auto", "--cov=layla_ref", "--cov-branch", "--cov-report="
    )
    include = f"--include={','.join(NORMATIVE)}"
    python(session, "coverage", "report", include, "--fail-under=100", "--skip-covered", "-m")


@nox.session
def docs(session: nox.Session) -> None:
    """Build the site in build/site, with warnings as errors, and check its links."""
    shutil.rmtree(SITE, ignore_errors=True)  # or the pages of deleted files stay behind
    python(session, "sphinx", "-q", "-W", "--keep-going", "-c", "docs", ".", SITE)
    python(session, "tests.tools.check_links", SITE)


@nox.session(default=False)
def mutation(session: nox.Session) -> None:
    """Test the tests: run mutmut over the normative modules."""
    python(session, "tests.tools.mutation", *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Measure speed and memory beside the alternatives. Needs the bench extra."""
    python(session, "tests.tools.benchmarks", *session.posargs)


@nox.session(default=False)
def fuzz(session: nox.Session) -> None:
    """Try many fresh examples on every property, and on the parsers."""
    arguments = "-q", "-n", "auto", "-m", "hypothesis", *session.posargs
    session.env["HYPOTHESIS_PROFILE"] = "fresh"
    python(session, "pytest", *arguments)


@nox.session(default=False, venv_backend="venv", reuse_venv=True)
def lowest(session: nox.Session) -> None:
    """Run the tests with the lowest version that the package allows of each dependency."""
    project = nox.project.load_toml("pyproject.toml")["project"]
    extras = project["optional-dependencies"]
    declared = (*project["dependencies"], *extras["dask"], *extras["pettingzoo"])
    session.install(*(each.replace(">=", "==") for each in declared), "-e", ".[dev]")
    session.run("pytest", "-q", "-n", "auto", *session.posargs)
