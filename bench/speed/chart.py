"""A bar chart of how many times faster or smaller tokendiet is."""

import math
from html import escape

LABEL_WIDTH, DECADE, ROW = 300, 90, 22


def chart(title: str, ratios: dict[str, float]) -> str:
    """On a logarithmic scale, so that a loss is as long as the same gain."""
    origin, height = LABEL_WIDTH + 2 * DECADE, ROW * (len(ratios) + 2)
    parts = [f'<text x="10" y="20" font-weight="bold">{escape(title)}</text>']
    for row, (label, ratio) in enumerate(ratios.items(), 1):
        length, top = math.log10(ratio) * DECADE, row * ROW + 12
        left = origin + min(length, 0)
        digits = 0 if ratio >= 10 else 1 if ratio >= 1 else 2
        colour = "#2a7f62" if ratio >= 1 else "#b5443c"
        parts += [
            f'<text x="10" y="{top + 12}">{escape(label)}</text>',
            f'<rect x="{left:.0f}" y="{top}" width="{abs(length):.0f}" height="15" fill="{colour}"/>',
            f'<text x="{origin + max(length, 0) + 5:.0f}" y="{top + 12}">{ratio:.{digits}f}x</text>',
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{origin + 3 * DECADE + 20}" height="{height}" '
        'font-family="sans-serif" font-size="13">\n<rect width="100%" height="100%" fill="white"/>\n'
        + "\n".join(parts)
        + f'\n<path d="M{origin} 30V{height}" stroke="#555"/>\n</svg>\n'
    )
