import csv
import io
import random

import pytest

from stylescape.tables.formats.delimited import UnclosedQuoteError, split_file


def by_csv(text, separator, quoted):
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True, quoting=quoting
    )
    try:
        return [row for row in reader if any(map(str.strip, row))]
    except csv.Error:
        return reader.line_num


def by_arrays(text, separator, quoted, size):
    try:
        blocks = split_file(io.StringIO(text), separator, size, quoted=quoted)
        return [row for block in blocks for row in block[block.filled()].lists()]
    except UnclosedQuoteError as error:
        return error.args[0]


@pytest.mark.parametrize("separator", [",", "\t", " ", "¦"])
def test_any_text_is_cut_as_the_csv_module_cuts_it(separator):
    chance = random.Random(0)
    pieces = ["a", "é", '"', '""', " ", "\xa0", "\n", separator, f'{separator}"', f'"{separator}']
    read = 0
    for _ in range(400):
        text = "".join(chance.choices(pieces, k=chance.randrange(16)))
        quoted, size = chance.random() < 0.9, chance.choice([1, 100])
        expected = by_csv(text, separator, quoted)
        assert by_arrays(text, separator, quoted, size) == expected, text
        read += isinstance(expected, list)
    assert 100 < read < 350
