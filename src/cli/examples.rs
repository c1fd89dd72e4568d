//! The examples that end each command's `--help`.

use clap::Command;

/// Each command's name, with the arguments and the purpose of each example. The build command has
/// an empty name.
const EXAMPLES: &[(&str, &[(&str, &str)])] = &[
    (
        "",
        &[
            ("init hoi4 MyMap", "Start a map; also icbm and eu4"),
            ("MyMap", "Build it into build/MyMap"),
            ("MyMap --serve", "See it in the browser, fresh after every save"),
            ("MyMap --list", "Show its steps and options"),
            ("MyMap --set name=Avalon --explain", "Set an option, and say why each step runs"),
            ("check build/MyMap", "Find what is wrong with any mod's map"),
        ],
    ),
    (
        "init",
        &[
            ("init eu4 MyMap", "A small painted map and its recipe"),
            ("init icbm Europe --from MyMod/MAPS/Europe.txt", "Take over an existing map"),
            ("init hoi4 Ported --from MyEu4Mod", "Port a mod of another game"),
            ("init eu4 Realm --from realm.json", "Start from Azgaar's Fantasy Map Generator"),
            ("init library our-rules", "A library with a house rule and its test"),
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
            ("show MyMap world.heights", "Draw a step's value; `icbm-run MyMap --list` names them"),
            ("show MyMap world.provinces --out pictures", "Put the pictures in a folder of yours"),
        ],
    ),
    (
        "eval",
        &[
            ("eval MyMap \"steps.world.provinces:list()[1]\"", "Look into a step's value"),
            ("eval MyMod \"map:search('Berlin')\"", "Ask a mod's map"),
            ("eval MyMod", "Start a prompt"),
        ],
    ),
    (
        "check",
        &[
            ("check MyMod", "Every fault, with its place and remedy"),
            ("check MyMod --base GAME --references", "Over the game's files, scripts included"),
            ("check MyMod --log", "After a crash: explain the game's log"),
            ("check MyMod --accept", "From now on, report only new findings"),
            ("check MyMod --github", "In a GitHub Actions workflow"),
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
            ("diff HEAD MyMod", "What you have changed since the last git commit"),
            ("diff main:MyMod anna:MyMod --out review", "Compare two branches, and keep the page"),
        ],
    ),
    (
        "merge",
        &[
            ("merge LastWeek MyMod AnnasMod", "Bring Anna's changes since LastWeek into MyMod"),
            ("merge MyMod", "After `git merge --no-commit`: resolve that merge"),
            ("merge MyMod --take theirs", "The same, and let their side win each conflict"),
        ],
    ),
    (
        "rewrite",
        &[
            ("rewrite MyMod request.json --dry-run", "Show what would change"),
            ("rewrite MyMod request.json", "Change the mod"),
            ("rewrite MyMod --templates templates", "Write a request's schema, and files to edit"),
        ],
    ),
    (
        "apply",
        &[
            ("apply edits.lua MyMod --dry-run", "Show what the recipe would change"),
            ("apply edits.lua MyMod", "Change the mod; `undo MyMod` takes it back"),
        ],
    ),
    ("fix", &[("fix MyMod --dry-run", "Show the repairs"), ("fix MyMod", "Make them")]),
    (
        "renumber",
        &[
            ("renumber MyMap --dry-run", "List the IDs in your files that an edit has changed"),
            ("renumber MyMap", "Change them"),
        ],
    ),
    (
        "lock",
        &[
            (
                "lock anew MyMap --area 300,120,80,60",
                "Say what deciding this area anew would change",
            ),
            ("lock anew MyMap --stage names --apply", "Draw all made-up names again"),
            ("lock from MyMap OldMod --apply", "Keep the IDs of a mod that was built earlier"),
            ("lock undo MyMap", "Bring back the lock from before that"),
        ],
    ),
    ("undo", &[("undo MyMod", "Each further undo goes one change further back")]),
    (
        "finish",
        &[
            ("finish MyMap", "Install, wait for the game's files, build, and repeat"),
            ("finish MyMap --documents D:/Documents", "If the game's folder is not found"),
        ],
    ),
    (
        "adopt",
        &[
            ("adopt build.lua", "After the game has made its files"),
            ("adopt build.lua --documents D:/Documents", "If they are not found"),
        ],
    ),
    (
        "install",
        &[
            ("install MyMap", "Build a project, and put its mod where its game looks"),
            ("install build/MyMap --documents D:/Documents", "Any mod, into that Documents folder"),
        ],
    ),
    (
        "add",
        &[
            ("add ../climates", "A library in a folder"),
            ("add URL --version 1.2", "The newest release from 1.2.0 up to 2, from git"),
            ("add URL --rev main --name climates", "A branch, under another name"),
        ],
    ),
    (
        "update",
        &[("update", "Every library"), ("update climates --version 2", "Move one to version 2")],
    ),
    ("remove", &[("remove climates", "Its folder or repository stays as it is")]),
    ("list", &[("list --in MyMap", "Works offline")]),
    ("outdated", &[("outdated --in MyMap", "Changes nothing")]),
    ("fetch", &[("fetch --in MyMap", "After this, that project builds offline")]),
    (
        "test",
        &[
            ("test climates", "Every file in climates/tests"),
            ("test --only rain", "Some of this folder's"),
        ],
    ),
    ("games", &[("games", "Show the games and folders that were found")]),
    (
        "edit",
        &[
            ("edit my-mod", "Change provinces, states and owners with the mouse"),
            ("edit SRC/water.png", "Trace a painted mask, and save it as SRC/water.svg"),
            ("edit water.svg --second ice.svg --mask photo.jpg", "Two linked masks over a picture"),
            ("edit split.txt --save edited.txt --mask water.svg", "The borders of regions"),
        ],
    ),
    ("mcp", &[("mcp MyMod --base GAME", "The command to give an agent's client")]),
    (
        "explain",
        &[
            ("explain MAP_INVALID_X_CROSSING", "One code"),
            ("explain TEAM_NO_OWNER --in MyMod", "A house rule of that mod"),
            ("explain EU4_", "Every code with this in it"),
        ],
    ),
    ("cache", &[("cache info", "Its place and size"), ("cache gc --max-size 500M", "Shrink it")]),
    ("editor", &[("editor MyMap", "Then open that folder in VS Code with the Lua extension")]),
    (
        "reference",
        &[
            ("reference", "Every module"),
            ("reference image", "One module"),
            ("reference mask grow", "Every entry with these words"),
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
