"""Count the birds by group, and report what is missing."""

import pandas as pd
from penguin_data import TRAITS, load_birds, save_table


def main() -> None:
    birds = load_birds()
    counts = birds.groupby(["species", "island", "season"]).agg(
        birds=("bird", "size"),
        measured=("body_mass", "count"),
        sexed=("sex", "count"),
        with_d15n=("d15n", "count"),
        with_d13c=("d13c", "count"),
    )
    save_table(counts.reset_index(), "sample_counts")

    checks = {
        "records": len(birds),
        "duplicate_records": birds.duplicated(["species", "island", "season", "bird"]).sum(),
        "missing_measurements": birds[list(TRAITS)].isna().any(axis=1).sum(),
        "missing_sex": birds["sex"].isna().sum(),
        "missing_isotopes": birds[["d15n", "d13c"]].isna().any(axis=1).sum(),
    }
    save_table(pd.DataFrame(checks.items(), columns=["check", "count"]), "data_checks")


if __name__ == "__main__":
    main()
