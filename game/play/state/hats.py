"""What stars win. Nothing else is locked."""

HATS = {"": 0, "party hat": 9, "cap": 24, "top hat": 45, "crown": 72}  # and the stars for each


def hat_for(stars: int) -> str:
    return [hat for hat, price in HATS.items() if price <= stars][-1]


def next_hat(stars: int) -> str | None:
    return next((hat for hat, price in HATS.items() if price > stars), None)
