"""The experiments of the sources, as files that ship with the package."""

from pathlib import Path

PRESETS = {
    name: Path(__file__).with_name(f"{name}.toml")
    for name in ("load-2x2", "load-5x4", "load-10x5", "load-50x5")
}
