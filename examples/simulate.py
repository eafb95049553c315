"""Writes the example ratings. They are simulated, and describe no real study."""

import csv
from pathlib import Path

import numpy as np

HERE = Path(__file__).parent
generator = np.random.default_rng(2027)


def write(name, header, rows):
    with (HERE / name).open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([header, *rows])


def ordinal(cases, raters, levels, cuts, noise):
    scores = generator.normal(size=(cases, 1)) + np.array(noise) * generator.normal(size=(cases, raters))
    return np.array(levels)[np.searchsorted(cuts, scores)]


def nominal(cases, raters, levels, shares, accuracy):
    truth = generator.choice(levels, size=(cases, 1), p=shares)
    guesses = generator.choice(levels, size=(cases, raters), p=shares)
    return np.where(generator.random((cases, raters)) < accuracy, truth, guesses)


def severity():
    levels = ["none", "mild", "moderate", "severe"]
    table = [[22, 6, 2, 0], [5, 29, 5, 1], [1, 6, 19, 4], [0, 1, 5, 14]]
    pairs = [(levels[row], levels[column]) for (row, column), n in np.ndenumerate(table) for _ in range(n)]
    rows = [(number, *pair) for number, pair in enumerate(generator.permutation(pairs), 1)]
    write("severity.csv", ["patient", "clinician_a", "clinician_b"], rows)


def interactions():
    items = {
        "smile": nominal(80, 2, ["yes", "no"], [0.45, 0.55], 0.92),
        "eye_contact": nominal(80, 2, ["yes", "no"], [0.6, 0.4], 0.85),
        "touch": nominal(80, 2, ["yes", "no"], [0.1, 0.9], 0.7),
        "topic": nominal(80, 2, ["chores", "family", "money", "work"], [0.3, 0.3, 0.2, 0.2], 0.9),
        "warmth": ordinal(80, 2, ["low", "medium", "high"], [-0.5, 0.6], 0.3),
        "hostility": ordinal(80, 2, ["none", "mild", "moderate", "severe"], [-0.2, 0.6, 1.3], 0.5),
    }
    header = ["clip", *(f"{item}_{coder}" for item in items for coder in ("r1", "r2"))]
    write("interactions.csv", header, [(n, *row) for n, row in enumerate(np.hstack(list(items.values())), 1)])


def diagnoses():
    ratings = nominal(60, 4, ["anxiety", "depression", "psychosis", "other"], [0.35, 0.35, 0.15, 0.15], 0.82)
    rows = [
        (f"P{patient + 1:02}", "North" if patient < 30 else "South", name, ratings[patient, rater])
        for patient in range(60)
        for rater, name in enumerate(["A", "B", "C", "D"])
    ]
    write("diagnoses.csv", ["patient", "site", "rater", "diagnosis"], rows)


def knee_flexion():
    angles = generator.normal(118, 12, (40, 1)) + generator.normal([0, 1.5], 3.5, (40, 2))
    rows = [(number, *pair) for number, pair in enumerate(angles.round(1), 1)]
    write("knee_flexion.csv", ["participant", "therapist_1", "therapist_2"], rows)


if __name__ == "__main__":
    severity()
    interactions()
    diagnoses()
    knee_flexion()
