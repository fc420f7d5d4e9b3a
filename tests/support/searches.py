"""Queries that the terminal and the browser must both get right, beyond cases/search.json."""

from support.notebooks import cases, entry

MORE_BODIES = {
    "none": "There was no effect of dose on TNFα in cohort A.",
    "some": "A clear effect: no dose-response at p=0.05, n=1,000.",
    "mouse": "Knocking out Was halved DESeq2 estimates 5 times.",
    "python": "The constructor of Simpson’s index",
}
# Each query, and all that it finds.
MORE_CASES = {
    '"no effect"': ["none"],
    "“dose response”": ["some"],
    '"effect batch"': [],
    '"no effect" cohort "of dose"': ["none"],
    '"no effect': ["harmony", "none", "phrase", "scatter", "some"],
    '"细胞数量"': ["cjk"],
    '"数量细胞"': [],
    "IL-7": [],
    "IL-16": ["il16"],
    "0.05": ["some"],
    "1000": ["some"],
    "tnf-α": ["accent", "none"],
    "DESeq": ["mouse"],
    "was": ["mouse", "was"],
    "simpson constructor": ["python"],
    "harmny": ["harmony"],
    "aharmony": ["harmony"],
    "integraton xyzzy": ["harmony", "integ"],
    "harm": ["harmony"],
    "HARMS": [],
    "*) OR [ ~ \\": [],
}


def word_entries():
    titles = cases("search")["titles"]
    return [
        *(entry(name, title=title) for name, title in titles.items()),
        *(entry(name, title="…", body=body) for name, body in MORE_BODIES.items()),
    ]
