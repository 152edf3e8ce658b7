"""Turns a scene into display lists quickly, by recording only what changed inside the axes."""

from copy import copy
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Ticker
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.transforms import Bbox

from .layout import Columns, Place, places
from .recorder import Mark, Recorder
from .scene import Scene
from .style import DPI, course_style
from .touchable import Plane, planes

REMEMBERED = 32  # sets of empty axes, for each panel
SIDES: Any = ("left", "center", "right")


def _marks(ax: Axes) -> list:
    return [*ax.images, *ax.collections, *ax.patches, *ax.lines, *ax.artists, *ax.texts, *ax.tables]


def _tickers(ax: Axes) -> list[Ticker]:
    return [ax.xaxis.major, ax.xaxis.minor, ax.yaxis.major, ax.yaxis.minor]


def _look(ax: Axes, usual: list[Ticker]) -> tuple:
    """What decides how the empty axes look. The `usual` ticks follow from the limits."""
    look: list = [*map(ax.get_title, SIDES), ax.axison, ax.get_frame_on(), ax.bbox.bounds]
    look += [ax.get_facecolor(), *(spine.get_visible() for spine in ax.spines.values())]
    for axis in (ax.xaxis, ax.yaxis):
        look += [axis.get_label_text(), axis.get_scale(), *axis.get_view_interval()]
        look += [tick.label1.get_color() for tick in axis.majorTicks]
    for ticker, its_usual in zip(_tickers(ax), usual):
        usual_labels = ticker.formatter is its_usual.formatter
        if not (usual_labels and ticker.locator is its_usual.locator):
            ticks = ticker.locator()  # type: ignore[misc]
            look += [*ticks, *([] if usual_labels else ticker.formatter.format_ticks(ticks))]  # type: ignore
        look.append("|")
    return tuple(map(str, look))


def _is_elaborate(ax: Axes) -> bool:
    """Whether a panel did more than clearing its marks can undo: a twin, a color bar, categories."""
    figure: Any = ax.figure
    extras = len(figure.axes) > 1 or ax.child_axes or figure.texts or figure.legends
    return bool(extras or ax.xaxis.have_units() or ax.yaxis.have_units())


class Tile:
    """One panel, on a figure of its own that is kept from frame to frame."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.recorder = Recorder((place.tile.width, place.tile.height))
        self._ax: Axes | None = None
        self._usual: list[Ticker] = []
        self._sceneries: dict[tuple, tuple[list[Mark], list]] = {}
        self._swatches: dict[tuple, list[Mark]] = {}

    def _new_axes(self) -> Axes:
        tile = self.place.tile
        inner = Bbox((self.place.inner.get_points() - tile.p0) / tile.size)
        figure = Figure((tile.width / DPI, tile.height / DPI), DPI, frameon=False)
        ax = figure.add_axes(inner.bounds)
        # Every mark is clipped to this patch, which would build the same transform for each.
        ax.patch.get_transform = lambda: ax.transAxes  # type: ignore[method-assign]
        self._usual = list(map(copy, _tickers(ax)))
        return ax

    def _blank_axes(self) -> Axes:
        if (ax := self._ax) is None:
            return self._new_axes()
        for mark in _marks(ax):
            mark.remove()
        ax.containers.clear()
        for side in filter(ax.get_title, SIDES):
            ax.set_title("", loc=side)
        for axis, set_scale in [(ax.xaxis, ax.set_xscale), (ax.yaxis, ax.set_yscale)]:
            axis.label.set_text("")
            if axis.get_scale() != "linear":
                set_scale("linear")
        ax.xaxis.major, ax.xaxis.minor, ax.yaxis.major, ax.yaxis.minor = map(copy, self._usual)
        ax.viewLim.set_points(np.array([[0.0, 0], [1, 1]]))
        ax.set_aspect("auto")
        ax.set_prop_cycle(None)  # type: ignore[call-overload]
        ax.set_autoscale_on(True)
        ax.set_axis_on()
        ax.relim()
        return ax

    def paint(self, scene: Scene) -> tuple[dict[str, Any], list[tuple[Plane, Any]]]:
        """The display list, and each plane of points with its matrix from data to pixels."""
        ax, self._ax = self._blank_axes(), None  # a panel that fails leaves nothing behind
        self.place.panel(ax, scene)
        legend = self._legend(ax)
        ax.get_xlim()  # settles limits that the panel left to matplotlib
        ax.apply_aspect()
        if _is_elaborate(ax):
            scenery, marks = list[Mark](), self.recorder.begin(ax.bbox.p0)
            ax.figure.draw(self.recorder)
            corners = self.recorder.text_corners
        else:
            scenery, corners = self._scenery(ax)
            marks = self.recorder.begin(ax.bbox.p0)
            for mark in sorted(_marks(ax), key=lambda mark: mark.zorder):
                mark.draw(self.recorder)
            self._ax = ax
        shift = np.array([[1, 0, -ax.bbox.x0], [0, 1, -ax.bbox.y0]])
        linear = ax.get_xscale() == ax.get_yscale() == "linear"
        located = [
            (plane, shift @ plane.get_transform().get_affine().get_matrix())
            for plane in planes(ax)
            if linear
        ]
        drawn = {"scenery": scenery, "marks": marks, "legend": legend}
        return self._geometry(ax, corners) | drawn, located

    def _scenery(self, ax: Axes) -> tuple[list[Mark], list]:
        look = _look(ax, self._usual)
        if look not in self._sceneries:
            if len(self._sceneries) == REMEMBERED:
                del self._sceneries[next(iter(self._sceneries))]
            for mark in _marks(ax):
                mark.set_animated(True)  # matplotlib's own drawing leaves these out...
            hidden = [image for image in ax.images if image.get_visible()]
            for image in hidden:
                image.set_visible(False)  # ...unless they are images
            scenery = self.recorder.begin(ax.bbox.p0)
            ax.draw(self.recorder)
            self._sceneries[look] = scenery, self.recorder.text_corners
            for image in hidden:
                image.set_visible(True)
        return self._sceneries[look]

    def _geometry(self, ax: Axes, text_corners: list) -> dict[str, Any]:
        """The size of the axes, and margins that are wide enough for their labels."""
        tile, inner, size = self.place.tile, self.place.inner, ax.bbox.size
        corners = np.array([(0, 0), size, *text_corners])
        left, bottom = np.maximum(inner.p0 - tile.p0, 2 - corners.min(axis=0))
        right, top = np.maximum((tile.x1 - inner.x1, 0), 2 + corners.max(axis=0) - size)
        return {
            "column": self.place.column,
            "share": round(tile.width),
            "size": np.round(size, 1).tolist(),
            "margins": np.round([left, bottom, right, top]).tolist(),
            "headroom": round(tile.y1 - inner.y1),
            "rigid": ax.get_aspect() != "auto",
        }

    def _legend(self, ax: Axes) -> list[dict[str, Any]]:
        """Each entry's words and sample. The browser sets them in rows, to its own width."""
        entries = []
        for each in ax.figure.axes:
            if (own := each.get_legend()) is not None:
                handles, labels = own.legend_handles, [text.get_text() for text in own.texts]
                own.remove()
            else:
                handles, labels = each.get_legend_handles_labels()  # type: ignore[assignment]
            for handle, label in zip(handles, labels):
                text = label.replace(r"\$", "$")
                entries.append({"text": text, "marks": self._swatch(ax, handle)})
        return entries

    def _swatch(self, ax: Axes, handle: Any) -> list[Mark]:
        key: tuple = ()
        if isinstance(handle, Line2D):
            parts = "color ls lw marker ms mfc mec mew alpha".split()  # noqa: SIM905
            key = tuple(str(getattr(handle, f"get_{part}")()) for part in parts)
        if not key or key not in self._swatches:
            if len(self._swatches) > 4 * REMEMBERED:
                self._swatches.clear()
            samples = Legend(ax, [handle], [""]).legend_handles
            self._swatches[key] = self.recorder.begin((0, 0))
            for sample in filter(None, samples):
                sample.set_clip_on(False)
                sample.draw(self.recorder)
        return self._swatches[key]


class Painter:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.tiles = [Tile(place) for place in places(columns)]

    @course_style()
    def paint(self, scene: Scene) -> list[tuple[dict[str, Any], list[tuple[Plane, Any]]]]:
        return [tile.paint(scene) for tile in self.tiles]
