"""Match mates by species, island, season and nest label, and count the pairs."""

import pandas as pd
from penguin_data import load_birds, save_table

NEST = ["species", "island", "season", "nest_label"]


def load_pairs() -> pd.DataFrame:
    """Return one row per nest with both adults sexed; columns end in `_male` or `_female`."""
    birds = load_birds()
    males, females = (birds[birds["sex"] == sex] for sex in ("male", "female"))
    return males.merge(females, on=NEST, suffixes=("_male", "_female"), validate="one_to_one")


def main() -> None:
    birds = load_birds()
    nests = birds.groupby(NEST).agg(adults=("bird", "size"), dates=("egg_date", "nunique"))
    seasons = birds.groupby(["species", "nest_label"])["season"].nunique()
    checks = {
        "nests": len(nests),
        "nests_with_two_adults": nests["adults"].eq(2).sum(),
        "nests_with_one_egg_date": nests["dates"].eq(1).sum(),
        "labels_reused_across_seasons": seasons.gt(1).sum(),
        "sexed_pairs": len(load_pairs()),
    }
    save_table(pd.DataFrame(checks.items(), columns=["check", "count"]), "pair_checks")


if __name__ == "__main__":
    main()
