//! The examples that end each command's `--help`.

use clap::Command;

/// Each command's name, with the arguments and the purpose of each example. The build command has
/// an empty name.
const EXAMPLES: &[(&str, &[(&str, &str)])] = &[
    (
        "",
        &[
            ("init hoi4 MyMap", "Start a project. For the other games, write icbm or eu4"),
            ("MyMap", "Build it into build/MyMap"),
            (
                "MyMap --serve",
                "Show it in your browser, and build it again whenever you save a file",
            ),
            ("MyMap --list", "Show its steps and options"),
            ("MyMap --set name=Avalon --explain", "Set an option, and show why each step runs"),
            ("check build/MyMap", "Find the problems in its map. This works on any mod"),
        ],
    ),
    (
        "init",
        &[
            ("init eu4 MyMap", "Start a project from a picture of the land"),
            ("init icbm Europe --from MyMod/MAPS/Europe.txt", "Start from an existing map"),
            ("init hoi4 Ported --from MyEu4Mod", "Convert the map of a mod for another game"),
            ("init eu4 Realm --from realm.json", "Start from Azgaar's Fantasy Map Generator"),
            ("init library our-rules", "Start a library with one house rule and its test"),
        ],
    ),
    (
        "places",
        &[
            ("places MyMap", "Write MyMap/SRC/places.csv"),
            ("places MyMap --force", "Fill in your table with the places and values that it lacks"),
        ],
    ),
    (
        "show",
        &[
            ("show MyMap world.heights", "Draw the result of a step"),
            (
                "show MyMap world.provinces --out pictures",
                "Write the pictures to the folder `pictures`",
            ),
        ],
    ),
    (
        "eval",
        &[
            ("eval MyMap \"steps.world.provinces:list()[1]\"", "Print a part of a step's result"),
            ("eval MyMod \"map:search('Berlin')\"", "Search a mod's map"),
            ("eval MyMod", "Start a prompt"),
        ],
    ),
    (
        "check",
        &[
            ("check MyMod", "List the problems, where they are and how to fix them"),
            (
                "check MyMod --base GAME --references",
                "Check the mod together with the game's files, and check the IDs in its scripts",
            ),
            ("check MyMod --log", "Explain the game's log after a crash"),
            ("check MyMod --accept", "From now on, report only new findings"),
            ("check MyMod --github", "Report the findings in a GitHub Actions workflow"),
        ],
    ),
    (
        "inspect",
        &[
            ("inspect MyMod", "Write build/inspect/navigator.html"),
            ("inspect MyMod --lookup-only --query tyrol", "Find a name"),
            (
                "inspect MyMod --layer owner --state 64 --area 20",
                "Draw one state and its surroundings",
            ),
        ],
    ),
    (
        "diff",
        &[
            ("diff OldMod MyMod", "Compare two folders"),
            ("diff HEAD MyMod", "Show what you have changed since the last git commit"),
            ("diff main:MyMod anna:MyMod --out review", "Compare two branches, and keep the page"),
        ],
    ),
    (
        "merge",
        &[
            ("merge LastWeek MyMod AnnasMod", "Bring Anna's changes since LastWeek into MyMod"),
            ("merge MyMod", "Resolve a merge that you started with `git merge --no-commit`"),
            ("merge MyMod --take theirs", "Resolve it, and use their change in every conflict"),
        ],
    ),
    (
        "rewrite",
        &[
            ("rewrite MyMod request.json --dry-run", "Show what would change"),
            ("rewrite MyMod request.json", "Change the mod"),
            (
                "rewrite MyMod --templates templates",
                "Write the schema of a request, and files that you can edit",
            ),
        ],
    ),
    (
        "apply",
        &[
            ("apply edits.lua MyMod --dry-run", "Show what the recipe would change"),
            ("apply edits.lua MyMod", "Change the mod. `icbm-run undo MyMod` restores it"),
        ],
    ),
    ("fix", &[("fix MyMod --dry-run", "Show the repairs"), ("fix MyMod", "Make the repairs")]),
    (
        "renumber",
        &[
            ("renumber MyMap --dry-run", "List the IDs in your files that an edit has changed"),
            ("renumber MyMap", "Change those IDs"),
        ],
    ),
    (
        "lock",
        &[
            (
                "lock anew MyMap --area 300,120,80,60",
                "Show what would change if this area were generated again",
            ),
            ("lock anew MyMap --stage names --apply", "Generate all made-up names again"),
            ("lock from MyMap OldMod --apply", "Keep the IDs of a mod that was built earlier"),
            ("lock undo MyMap", "Undo the latest --apply"),
        ],
    ),
    (
        "undo",
        &[("undo MyMod", "Undo the latest change. Run it again to undo the change before that")],
    ),
    (
        "finish",
        &[
            (
                "finish MyMap",
                "Install the map, wait while you run the game, and build again, until the map is finished",
            ),
            (
                "finish MyMap --documents D:/Documents",
                "Use this if the game's folder in Documents is not found",
            ),
        ],
    ),
    (
        "adopt",
        &[
            ("adopt build.lua", "Run this after the game has made its files"),
            (
                "adopt build.lua --documents D:/Documents",
                "Use this if the game's files are not found",
            ),
        ],
    ),
    (
        "install",
        &[
            ("install MyMap", "Build a project, and install its mod"),
            (
                "install build/MyMap --documents D:/Documents",
                "Install a mod's folder into that Documents folder",
            ),
        ],
    ),
    (
        "add",
        &[
            ("add ../climates", "Add a library from a folder"),
            (
                "add URL --version 1.2",
                "Add the newest release from git that is 1.2.0 or later, but below 2",
            ),
            (
                "add URL --rev main --name climates",
                "Add a git branch, and choose the library's name",
            ),
        ],
    ),
    (
        "update",
        &[
            ("update", "Update every library"),
            ("update climates --version 2", "Change one library to version 2"),
        ],
    ),
    (
        "remove",
        &[("remove climates", "Stop using a library. Its folder or repository is not deleted")],
    ),
    ("list", &[("list --in MyMap", "List the libraries of MyMap. This works offline")]),
    ("outdated", &[("outdated --in MyMap", "List the newer versions, but change nothing")]),
    ("fetch", &[("fetch --in MyMap", "Download them, so that MyMap builds offline")]),
    (
        "test",
        &[
            ("test climates", "Run every file in climates/tests"),
            (
                "test --only rain",
                "Run the test files of the current folder that have `rain` in their names",
            ),
        ],
    ),
    ("games", &[("games", "Show the games and folders that were found")]),
    (
        "edit",
        &[
            ("edit my-mod", "Change provinces, states and owners with the mouse"),
            ("edit SRC/water.png", "Trace a painted mask, and save it as SRC/water.svg"),
            (
                "edit water.svg --second ice.svg --mask photo.jpg",
                "Edit two masks together, over a picture",
            ),
            ("edit split.txt --save edited.txt --mask water.svg", "Edit the borders of regions"),
        ],
    ),
    (
        "mcp",
        &[("mcp MyMod --base GAME", "Enter this command in the settings of the agent's program")],
    ),
    (
        "explain",
        &[
            ("explain MAP_INVALID_X_CROSSING", "Explain one code"),
            ("explain TEAM_NO_OWNER --in MyMod", "Explain a house rule of that mod"),
            ("explain EU4_", "List every code that contains this text"),
        ],
    ),
    (
        "cache",
        &[
            ("cache info", "Show the cache's folder and size"),
            ("cache gc --max-size 500M", "Shrink it to 500 MB"),
        ],
    ),
    (
        "editor",
        &[("editor MyMap", "Run this, then open the folder in VS Code with the Lua extension")],
    ),
    (
        "reference",
        &[
            ("reference", "Print every module"),
            ("reference image", "Print one module"),
            ("reference mask grow", "Search for the entries that have these words"),
            ("reference --out lua", "Write a page for each module to the folder `lua`"),
        ],
    ),
    (
        "completions",
        &[
            ("completions powershell", "Add its output to your $PROFILE"),
            (
                "completions bash",
                "Save its output as ~/.local/share/bash-completion/completions/icbm-run",
            ),
        ],
    ),
];

fn text(examples: &[(&str, &str)]) -> String {
    let example =
        |(arguments, purpose): &(&str, &str)| format!("\n  icbm-run {arguments}\n      {purpose}");
    examples.iter().map(example).fold("Examples:".to_owned(), |text, example| text + &example)
}

/// The command line with its examples.
pub(super) fn add(command: Command) -> Command {
    EXAMPLES.iter().fold(command, |command, &(name, examples)| {
        match command.find_subcommand(name) {
            Some(_) => command.mut_subcommand(name, |sub| sub.after_help(text(examples))),
            None if name.is_empty() => command.after_help(text(examples)),
            None => command,
        }
    })
}
