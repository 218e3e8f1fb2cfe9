"""Rewrites, byte for byte, what the grammar misreads. Names are still read from the original text."""

import re

SOFT_KEYWORDS = b"open|data|inner|value|final|actual|expect|operator|annotation|enum|sealed|inline|override|internal"

# Soft keywords used as names, and names that start like the operators `in` and `is`.
_names = rb"(?<![\w.])(?:(?:%b)(?=[.(\[]|\?\.| = )|[gs]et(?=[.\[]| = )|i[ns](?=[\d_]))" % SOFT_KEYWORDS
_annotated_accessor = rb"@\w+(?= [gs]et\()"
_suppression = rb'@(?:Suppress|SuppressLint|OptIn)\([\w\s",.:-]{0,400}\)'
_one_line_body = rb"(?m)^[\w \t]*\b(?:class|interface|object)\b[^\n{]{0,200}\{.{0,400}[^\s{;] \}(?=[ \t\r]*$)"


def prepare(source: bytes) -> bytes:
    source = re.sub(_names, lambda found: b"x" + found[0][1:], source)
    source = re.sub(_annotated_accessor + b"|" + _suppression, lambda found: re.sub(rb"\S", b" ", found[0]), source)
    # The last member needs a semicolon before a brace on the same line.
    return re.sub(_one_line_body, lambda found: found[0][:-2] + b";}", source)
