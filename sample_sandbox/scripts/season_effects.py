"""Test each measurement for a shift between seasons, given species and sex."""

import pandas as pd
import statsmodels.formula.api as smf
from penguin_data import TRAITS, load_birds, save_table


def main() -> None:
    birds = load_birds().dropna(subset="sex")
    rows = []
    for trait in TRAITS:
        base = smf.ols(f"{trait} ~ species * sex", birds).fit()
        full = smf.ols(f"{trait} ~ species * sex + C(season)", birds).fit()
        f, p, _ = full.compare_f_test(base)
        shifts = {f"shift_{year}": full.params[f"C(season)[T.{year}]"] for year in (2008, 2009)}
        rows.append({"trait": trait, **shifts, "f": f, "df_resid": full.df_resid, "p": p})
    save_table(pd.DataFrame(rows), "season_effects")


if __name__ == "__main__":
    main()
