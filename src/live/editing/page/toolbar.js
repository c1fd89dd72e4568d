// The tools, their options, and the buttons for undo, redo and review.
