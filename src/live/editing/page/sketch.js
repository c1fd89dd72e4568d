// Draws the selection and the gesture in progress over the map.
