// The dialog that lists the pending changes, and saves or exports them.
