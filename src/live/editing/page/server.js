// Sends the user's actions to icbm-run, one at a time, and follows its answers.
