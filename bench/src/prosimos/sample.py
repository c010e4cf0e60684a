"""Runs Prosimos once for each line of the standard input, and answers with a line of JSON."""

import csv
import json
import random
import sys
import time
from datetime import datetime

import numpy
from prosimos.simulation_engine import run_simulation


def figures(log, warm_up):
    """Gives the number of tasks, and the mean seconds of a case and of the wait for each task."""
    tasks, cases, waits = 0, {}, {}
    with open(log, newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            tasks += 1
            if int(row["case_id"]) < warm_up:
                continue
            enabled, start, end = (
                datetime.fromisoformat(row[f"{name}_time"]).timestamp() for name in ("enable", "start", "end")
            )
            first, last = cases.get(row["case_id"], (enabled, end))
            cases[row["case_id"]] = (min(first, enabled), max(last, end))
            waits.setdefault(row["activity"], []).append(start - enabled)
    return {
        "tasks": tasks,
        "duration": numpy.mean([last - first for first, last in cases.values()]),
        "waits": {activity: numpy.mean(times) for activity, times in waits.items()},
    }


for line in sys.stdin:
    request = json.loads(line)
    random.seed(request["seed"])
    numpy.random.seed(request["seed"])
    before = time.process_time()
    run_simulation(request["model"], request["parameters"], request["runs"], None, request["log"], request["start"])
    seconds = time.process_time() - before
    print(json.dumps({"seconds": seconds, **figures(request["log"], request["warmUp"])}), flush=True)
