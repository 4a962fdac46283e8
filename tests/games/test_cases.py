"""Records with their right outcomes, from a separately written referee."""

import json
from pathlib import Path

import pytest

from games.records import outcome, read_record

CASES = {
    f"{path.stem}-{number}": json.loads(line)
    for path in sorted(Path(__file__).with_name("cases").glob("*.jsonl"))
    for number, line in enumerate(path.read_text().splitlines(), 1)
}


def test_every_case_is_here():
    assert len(CASES) == 84


@pytest.mark.parametrize("name", CASES)
def test_case_replays_to_its_outcome(name):
    assert outcome(read_record(json.dumps(CASES[name]["record"]))) == CASES[name]["outcome"]
