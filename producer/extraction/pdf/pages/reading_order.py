"""Put a page's lines in the order of their positions, for a PDF that draws them in another."""

from itertools import groupby

from producer.extraction.pdf.pages.lines import Line, number_columns

# A line that covers more of the page's text than this does not lie in one of several columns.
WIDEST_COLUMN = 0.55


def order_by_position(lines: list[Line]) -> list[Line]:
    """From top to bottom, and column by column between the lines that span the page."""
    if not lines:
        return []
    text_width = max(line.right for line in lines) - min(line.left for line in lines)
    downwards = sorted(lines, key=lambda line: (-round(line.baseline), line.left))
    ordered: list[Line] = []
    for spans_page, group in groupby(downwards, lambda ln: ln.width > WIDEST_COLUMN * text_width):
        band = list(group)
        ordered += band if spans_page else _column_by_column(band)
    ordered[0].column = 0
    number_columns(ordered)
    return ordered


def _column_by_column(downwards: list[Line]) -> list[Line]:
    """A column is a set of lines that overlap from left to right."""
    widest = max(line.width for line in downwards)
    # A page number or a heading may stand in the gutter, so only long lines mark the columns.
    long_lines = [line for line in downwards if line.width > 0.6 * widest]
    column_ends: list[float] = []
    for line in sorted(long_lines, key=lambda line: line.left):
        if column_ends and line.left < column_ends[-1]:
            column_ends[-1] = max(column_ends[-1], line.right)
        else:
            column_ends.append(line.right)
    return sorted(downwards, key=lambda line: sum(line.left > end for end in column_ends))
