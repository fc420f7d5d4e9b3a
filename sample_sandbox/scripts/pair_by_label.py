"""Put the two adults of each nest on one row, matching them by nest label."""

from penguin_data import load_birds


def main() -> None:
    birds = load_birds().dropna(subset="sex")
    pairs = birds.pivot(index=["species", "nest_label"], columns="sex", values="body_mass")
    print(pairs.dropna().groupby("species").size())


if __name__ == "__main__":
    main()
