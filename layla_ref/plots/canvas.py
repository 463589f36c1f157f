"""What all plots share: the figure, bands, reference lines, legends and files."""

from collections.abc import Callable, Mapping, Sequence
from io import BytesIO
from pathlib import Path
from typing import Literal, TypeAlias

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.typing import ColorType, LineStyleType

from layla_ref.arrays import Floats, Ints
from layla_ref.errors import require
from layla_ref.formats.atomic import check_target, replacing
from layla_ref.formats.text import number_format, printable

Panels: TypeAlias = Axes | Sequence[Axes] | None
"""Where to draw: axes for each panel of the plot, or ``None`` for a new figure."""

GREY = "0.3"
LINE_STYLES: dict[str, LineStyleType] = {
    "optimum": (0, (1, 2)),
    "fair": "-",
    "random": "--",
    "greedy": "-.",
    "equilibrium": (0, (6, 2, 1, 2, 1, 2)),
}
NOT_IN_LEGEND = "not-in-legend"
"""The id of a line that needs no entry."""

_LABEL_GAP = 0.045
_MOST_WRITTEN_CELLS = 225


class NotebookFigure(Figure):
    """A figure that a notebook shows even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := BytesIO(), format="png")
        return image.getvalue()


def plain(text: str) -> str:
    """Text that matplotlib will neither read as mathematics nor leave out of a legend."""
    escaped = printable(text).replace("$", r"\$")
    return f" {escaped}" if escaped.startswith("_") else escaped


def panels(
    ax: Panels, rows: int = 1, columns: int = 1, size: tuple[float, float] = (8, 4.8)
) -> tuple[Figure, list[Axes]]:
    """The axes that were given and their figure, or else new ones of this size in inches."""
    if ax is None:
        figure = NotebookFigure(figsize=size, layout="constrained")
        grid = list(figure.subplots(rows, columns, squeeze=False).flat)
        for axes in grid:
            axes.spines[["top", "right"]].set_visible(False)
        return figure, grid
    given = list(np.array(ax, object).flat)
    require(
        len(given) == rows * columns and all(isinstance(axes, Axes) for axes in given),
        f"this plot has {rows * columns} panel(s): give as many matplotlib axes as ax",
    )
    return given[0].figure.figure, given


def set_title(axes: Axes, title: str, subtitle: str) -> None:
    """Say what a plot shows, and below that how to read it."""
    axes.set_title(plain(title), loc="left", fontsize=12, fontweight="bold", pad=20)
    for earlier in [text for text in axes.texts if text.get_gid() == "subtitle"]:
        earlier.remove()
    axes.annotate(
        plain(subtitle), (0, 1), (0, 6), "axes fraction", "offset points", color=GREY, fontsize=9
    ).set_gid("subtitle")


def draw_band(axes: Axes, x: Ints | Floats, samples: Floats, color: ColorType) -> None:
    """Shade the middle 80% of ``samples``, ``(samples, x)``. NaN stands for a missing one."""
    some = ~np.isnan(samples).all(axis=0)
    low, high = np.full((2, len(x)), np.nan)
    if some.any():
        quantile = np.nanquantile if np.isnan(samples[:, some]).any() else np.quantile  # for speed
        low[some], high[some] = quantile(samples[:, some], [0.1, 0.9], axis=0)
    axes.fill_between(x, low, high, color=color, alpha=0.15, linewidth=0)


def draw_curve(axes: Axes, x: Ints | Floats, per_seed: Floats, label: str) -> None:
    """Draw the mean of ``per_seed``, ``(seeds, x)``, and its band."""
    mean = np.ma.masked_invalid(per_seed).mean(axis=0).filled(np.nan)
    (curve,) = axes.plot(x, mean, label=plain(label), marker="." if len(x) == 1 else "")
    draw_band(axes, x, per_seed, curve.get_color())


def draw_lines(
    axes: Axes, x: Ints | Floats, lines: Mapping[str, Floats], remarks: Mapping[str, str] = {}
) -> None:
    """Draw reference lines, each with its name at its right end. Call it after the curves."""
    drawn = {line.get_label(): line.get_ydata() for line in axes.lines}
    ends = {}
    for name, y in lines.items():
        label, known = f"{name} line", np.flatnonzero(~np.isnan(y))
        if len(known) and not np.array_equal(drawn.get(label, ()), y):
            style = LINE_STYLES[name]
            axes.plot(x, y, color=GREY, lw=1, linestyle=style, label=label, gid=NOT_IN_LEGEND)
            ends[label + remarks.get(name, "")] = y[known[-1]]
    bottom, top = axes.get_ylim()
    free = -np.inf
    for label, end in sorted(ends.items(), key=lambda line: line[1]):
        height = max(end, free)
        axes.annotate(
            label,
            (1, height),
            (4, 0),
            axes.get_yaxis_transform(),
            "offset points",
            color=GREY,
            va="center",
            annotation_clip=False,
        )
        free = height + _LABEL_GAP * (top - bottom) * len(axes.figure.axes) ** 0.5


def add_legend(axes: Axes, inside: Literal["best", "upper left"] | None = None) -> None:
    """Name every curve: at a place ``inside`` the plot if there is room, or else under it."""
    handles, labels = axes.get_legend_handles_labels()
    named = [
        (handle, label)
        for handle, label in zip(handles, labels, strict=True)
        if getattr(handle, "get_gid", str)() != NOT_IN_LEGEND
    ]
    if not named:
        return
    handles, labels = map(list, zip(*named, strict=True))
    if inside and len(named) <= 10:
        axes.legend(handles, labels, loc=inside, frameon=False)
        return
    width = axes.bbox.width / axes.figure.dpi
    axes.legend(
        handles,
        labels,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        borderaxespad=3.6,
        ncols=max(int(width / (0.6 + 0.075 * max(map(len, labels)))), 1),
        frameon=False,
    )


def name_ticks(set_ticks: Callable[..., object], names: Sequence[str], **style: object) -> None:
    """Put names at the places 0, 1, ... of an axis, but no more than can be read."""
    step = -(-len(names) // 32)
    set_ticks(range(0, len(names), step), [plain(name) for name in names[::step]], **style)


def draw_heat_map(
    axes: Axes, values: Floats, rows: Sequence[str], columns: Sequence[str], label: str
) -> None:
    """Draw a matrix with named rows and columns, and its numbers if there is room."""
    image = axes.imshow(values, cmap="viridis", aspect="auto")
    axes.figure.colorbar(image, ax=axes, label=label)
    name_ticks(axes.set_yticks, rows)
    name_ticks(axes.set_xticks, columns, **slant(columns))
    if values.size <= _MOST_WRITTEN_CELLS:
        low, high = np.nanmin(values), np.nanmax(values)
        number = number_format([low, high], least_digits=3)
        for row, column in np.argwhere(~np.isnan(values)):
            value = float(values[row, column])
            color = "black" if value - low > 0.6 * (high - low) else "white"
            size = min(10, 80 / len(columns))
            axes.text(column, row, number(value), color=color, size=size, ha="center", va="center")


def slant(names: Sequence[str]) -> dict[str, object]:
    """The style in which these names fit along a horizontal axis."""
    crowded = len(names) * max(map(len, names)) > 50
    return {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if crowded else {}


def check_plot_file(file: Path, overwrite: bool) -> None:
    """Refuse a name that is taken, or that ends in no format of pictures."""
    formats = NotebookFigure().canvas.get_supported_filetypes()
    require(
        file.suffix.lower()[1:] in formats, f"{file}: the name of a plot ends in .png, .svg or .pdf"
    )
    check_target(file, overwrite=overwrite)


def save(figure: Figure, file: Path, overwrite: bool = True) -> None:
    """Write a figure in one step, in the format that the file's name ends in."""
    check_plot_file(file, overwrite)
    with replacing(file, overwrite=overwrite) as part:
        figure.savefig(part, format=file.suffix.lower()[1:], dpi=120)
