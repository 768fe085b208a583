"""Reads test_interchange.c's files with TensorBoard, NumPy and an XML parser, and writes it .npz files."""

import csv
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

sys.modules["tensorboard.compat.notf"] = sys  # TensorBoard's switch for doing without TensorFlow.

from tensorboard.backend.event_processing.plugin_event_multiplexer import EventMultiplexer  # noqa: E402
from tensorboard.util.tensor_util import make_ndarray  # noqa: E402

ODD_NAME = 'val_<b>&"é"</b>'
SVG = "{http://www.w3.org/2000/svg}"


def check_tensorboard(folder, logs, kernel):
    board = EventMultiplexer(size_guidance={"tensors": 0}).AddRunsFromDirectory(str(folder))
    board.Reload()

    def series(run, tag, plugin="scalars"):
        assert board.SummaryMetadata(run, tag).plugin_data.plugin_name == plugin
        events = board.Tensors(run, tag)
        return [event.step for event in events], [make_ndarray(event.tensor_proto) for event in events]

    for name, expected in logs.items():
        run, tag = ("validation", name[4:]) if name.startswith("val_") else ("train", name)
        steps, values = series(run, f"epoch_{tag}")
        assert steps == [0, 1, 2, 3], (name, steps)
        assert_array_equal(values, np.float32(expected))
    assert_allclose(series("train", "epoch_learning_rate")[1], [1e-3] * 4)
    assert series("validation", "evaluation_mae_vs_iterations")[0] == [4, 8, 12, 16]
    steps, values = series("train", "batch_loss")
    assert steps == [3, 6, 9, 12, 15] and values[3] == np.float32(logs["loss"][2])
    steps, histograms = series("train", "head/kernel/histogram", "histograms")
    counts, edges = np.histogram(kernel, 30)
    assert steps == [0, 3]
    assert_allclose(histograms[1], np.stack([edges[:-1], edges[1:], counts], 1), atol=1e-6)


def check_plots(folder, logs):
    picture = ElementTree.parse(folder / "live.svg").getroot()
    assert picture.find(SVG + "text").text == "a\ufffd\ufffd<"
    charts = {chart.find(SVG + "text").text: chart for chart in picture.iter(SVG + "g")}
    assert list(charts) == ["loss", "mae", ODD_NAME]
    assert "2 not finite" in "".join(charts[ODD_NAME].itertext())
    for name in ("loss", "mae"):
        # The dots, read off against the axis's labels, are the logs' values.
        ticks = [
            (float(text.get("y")) - 4, float(text.text))
            for text in charts[name]
            if text.get("text-anchor") == "end"
        ]
        heights = [
            float(dot.get("cy")) for dot in charts[name].iter(SVG + "circle") if dot.get("fill") != "none"
        ]
        scale = np.polyfit(*zip(*ticks, strict=True), 1)
        assert_allclose(
            np.polyval(scale, heights), logs[name] + logs["val_" + name], atol=0.2 * abs(scale[0])
        )
    last = ElementTree.parse(folder / "last.svg").getroot().find(SVG + "g")
    assert [text.text for text in last if text.get("text-anchor") == "middle"] == ["3", "4", "epoch"]


def main():
    folder = Path(sys.argv[1])
    with open(folder / "logs.csv", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    logs = {name: [float(row[name]) for row in rows] for name in rows[0] if name != "epoch"}
    assert len(logs) == 5
    stored, deflated = (np.load(folder / f"ours_{compressed}.npz") for compressed in (0, 1))
    assert [archive.zip.infolist()[0].compress_type for archive in (stored, deflated)] == [0, 8]
    assert stored["größe"].tolist() == deflated["größe"].tolist() == [-1, 2**63 - 1]
    check_tensorboard(folder, logs, deflated["head/kernel"])
    check_plots(folder, logs)
    counted = np.arange(200 * 150).reshape(200, 150)
    others = {"größe": np.asfortranarray(counted.astype(">i2")), "objects": np.array([{}])}
    for save in (np.savez, np.savez_compressed):
        save(folder / save.__name__, counted.astype(np.float32), **others)


if __name__ == "__main__":
    main()
