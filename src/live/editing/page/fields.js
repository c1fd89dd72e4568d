// The controls for the fields of tools and cards.
