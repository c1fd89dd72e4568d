std = "lua54"
max_line_length = 120
max_comment_line_length = 160
read_globals = { "step", "option", "here", "fs", "out", "log" }
include_files = { "**/*.lua", ".luacheckrc" }
exclude_files = { "target", "build", "**/node_modules", "**/.icbm-run" }

-- Definitions for editors declare the globals, and their functions have no bodies.
files["src/lua/globals.d.lua"] = { globals = { "step", "option", "here" }, unused_args = false }
