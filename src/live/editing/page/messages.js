// Tells the user what happened: a refusal on the map, and the rest in a note below it.
