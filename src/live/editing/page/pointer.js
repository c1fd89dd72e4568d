// Turns presses and drags on the map into gestures.
