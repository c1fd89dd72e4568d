// The toolbar's icons.
