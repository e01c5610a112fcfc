import dataclasses

import planted_faults
import pytest

FAULTS = planted_faults.load_faults()


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_edit_applies_exactly_once(fault):
    source = (planted_faults.ROOT / fault.file).read_text()
    assert fault.planted_in(source) != source


@pytest.mark.parametrize("source", ["", "a + a"])
def test_stale_or_ambiguous_edit_is_refused(source):
    with pytest.raises(planted_faults.CannotMeasure):
        dataclasses.replace(FAULTS[0], old="a").planted_in(source)


def test_names_are_distinct():
    assert len({fault.name for fault in FAULTS}) == len(FAULTS)


def test_first_failure_of_a_run_is_the_earliest_case():
    results = {
        "cases": [
            {"verdict": "passed"},
            {"verdict": "failed", "signature": "b"},
            {"verdict": "failed", "signature": "a"},
        ],
        "findings": [{"signature": "a", "class": "hang"}, {"signature": "b", "class": "waste"}],
    }
    assert planted_faults.first_failure(results) == ("waste", 2)


def test_first_failure_of_fuzzing_has_the_least_index():
    findings = [
        {"signature": "a", "class": "hang", "case": {"name": "fuzz-1-100"}},
        {"signature": "b", "class": "waste", "case": {"name": "fuzz-1-99"}},
    ]
    assert planted_faults.first_failure({"findings": findings}) == ("waste", 100)
