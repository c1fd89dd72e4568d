// The selected cells, and the buttons that act on them.
