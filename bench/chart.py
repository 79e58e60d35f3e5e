"""Draws the latency table as a bar chart."""

from matplotlib.figure import Figure

from bench.report import PAGE_PATH, Table

# The table's column index, the bar's offset within its row, the legend's label and the colour.
_SERIES = ((1, -0.2, "Dibs", "#c2571a"), (2, 0.2, "@firestore.transactional", "#a8a29e"))


def save_latency_chart(table: Table) -> None:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for column_index, offset, label, color in _SERIES:
        cells = [str(row[column_index]) for row in table.rows]
        durations_ms = [float(cell.split()[0].replace(",", "")) for cell in cells]
        positions = [row_index + offset for row_index in range(len(cells))]
        bars = axes.barh(positions, durations_ms, 0.38, label=label, color=color)
        axes.bar_label(bars, cells, padding=3, fontsize=8)
    axes.set_yticks(range(len(table.rows)), [str(row[0]) for row in table.rows])
    axes.set_xlabel("Median latency with a 10 ms round trip to Firestore (ms)")
    axes.invert_yaxis()
    axes.margins(x=0.12)
    axes.legend(frameon=False, loc="lower right")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PAGE_PATH.parent / "images/performance.png", dpi=130)
