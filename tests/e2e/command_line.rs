//! What surrounds the commands: help, completions, colour, annotations, traces and the reference.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::support::Project;

fn printed(project: &Project, arguments: &[&str]) -> String {
    String::from_utf8(project.command(arguments).output().unwrap().stdout).unwrap()
}

fn commands(project: &Project) -> Vec<String> {
    let help = printed(project, &["--help"]);
    let lines =
        help.split_once("Commands:\n").unwrap().1.lines().take_while(|line| !line.is_empty());
    let names = lines.filter_map(|line| line[2..].split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(str::to_owned).collect()
}

#[test]
fn every_commands_help_has_examples_whose_flags_exist() {
    let project = Project::new();
    for command in commands(&project).into_iter().chain(["r.lua".into()]) {
        let help = printed(&project, &[&command, "--help"]);
        let examples =
            help.split_once("Examples:").unwrap_or_else(|| panic!("{command} has no examples")).1;
        for example in examples.lines().filter_map(|line| line.strip_prefix("  icbm-run ")) {
            let arguments: Vec<_> = example.split(' ').chain(["--help"]).collect();
            project.run(&arguments).ok();
        }
    }
}

#[test]
fn a_mistaken_command_is_not_taken_for_a_missing_recipe() {
    let project = Project::new();
    project.write("build/old", "").write("chek/build.lua", "step('a', print)");
    for (word, advice) in [("build", "building needs no command"), ("instal", "`icbm-run install`")]
    {
        let run = project.run(&[word, "MyMap"]);
        assert!(run.finding("USAGE_RECIPE")["remedy"].as_str().unwrap().contains(advice), "{word}");
    }
    project.run(&["chek"]).ok();
}

#[test]
fn each_shell_completes_the_commands_and_flags() {
    let project = Project::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = printed(&project, &["completions", shell]);
        for word in commands(&project).iter().map(String::as_str).chain(["dry-run", "second-save"])
        {
            assert!(script.contains(word), "{word} in {shell}");
        }
    }
}

#[test]
fn no_color_takes_all_colour_away() {
    let project = Project::new();
    project.write("r.lua", "oops");
    for arguments in [&["r.lua"][..], &["--help"], &["--wrong"]] {
        let has_color = |no_color| {
            let mut command = project.command(arguments);
            let output =
                command.env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color).output().unwrap();
            [output.stdout, output.stderr].concat().contains(&0x1B)
        };
        assert_eq!(["", "1"].map(has_color), [true, false], "{arguments:?}");
    }
}

#[test]
fn findings_become_annotations_that_a_mods_text_cannot_break_out_of() {
    let project = Project::new();
    project.write("my, mod/info.txt", "ICBM MOD \"A\"");
    project.write(
        "my, mod/MAPS/100%.txt",
        "MAP\nName \"A\"\n  WaterMap \"::error::%0A.vec\" Nonsense\n",
    );
    let output = project
        .command(&["check", "my, mod", "--github"])
        .env_remove("GITHUB_WORKSPACE")
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let start = "::error file=my%2C mod/MAPS/100%25.txt,line=3,col=";
    assert!(
        text.lines().any(|line| line.starts_with(start) && line.contains("%0ATo fix it: ")),
        "{text}"
    );
    assert!(text.contains("::error::%250A.vec"), "{text}");
    let findings = project.run(&["check", "my, mod", "--github"]).json["diagnostics"]
        .as_array()
        .unwrap()
        .len();
    assert_eq!(text.lines().filter(|line| line.starts_with("::")).count(), findings);
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}

#[test]
fn a_trace_has_each_step_after_its_needs_and_no_overlap_on_a_track() {
    let project = Project::new();
    let recipe = r#"local function work() for _ = 1, 1e6 do end return 1 end
        step('last "one"', { step("a", work), step("b", work) }, function() error "no" end)"#;
    project.write("r.lua", recipe).run(&["r.lua", "-j", "2", "--trace", "trace.json"]);
    let trace: Value = serde_json::from_str(&project.read("trace.json")).unwrap();
    let slices = trace["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X");
    let (mut spans, mut free_from) = (BTreeMap::new(), BTreeMap::new());
    for slice in slices {
        let [track, start, length] = ["tid", "ts", "dur"].map(|name| slice[name].as_u64().unwrap());
        assert!(free_from.insert(track, start + length).unwrap_or(0) <= start);
        spans.insert(slice["name"].as_str().unwrap(), (start, start + length, &slice["cat"]));
    }
    assert_eq!(
        Vec::from_iter(spans.keys().copied()),
        ["a", "b", "last \"one\"", "publish", "recipe", "steps"]
    );
    let (first, last) = (spans["a"], spans["last \"one\""]);
    assert!(spans["recipe"].1 <= first.0 && first.0 < first.1 && first.1 <= last.0);
    assert_eq!([first.2, last.2], ["built", "failed"]);
}

#[test]
fn the_output_folder_is_named_as_the_recipe_was() {
    let project = Project::new();
    for name in ["One", "Two"] {
        project.write(
            &format!("{name}/build.lua"),
            format!("step('a', function() out.write('a', '{name}') end)"),
        );
    }
    project.run(&["One/build.lua"]).ok();
    project.run(&["Two"]).ok();
    assert!(
        project
            .command(&["build.lua"])
            .current_dir(project.path("One"))
            .output()
            .unwrap()
            .status
            .success()
    );
    let built =
        ["build/build/a", "build/Two/a", "One/build/build/a"].map(|path| project.read(path));
    assert_eq!(built, ["One", "Two", "One"]);
    let run = project.run(&["check", "Two"]);
    assert!(run.finding("USAGE_GAME")["remedy"].as_str().unwrap().contains("mod, build/Two."));
}

#[test]
fn the_reference_pages_are_current() {
    let project = Project::new();
    project.run(&["reference", "--out", "lua"]).ok();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/reference/lua");
    assert!(
        project.tree("lua") == project.tree(folder),
        "run `cargo run -- reference --out docs/reference/lua`"
    );
}

#[test]
fn the_reference_replaces_and_removes_only_its_pages() {
    let project = Project::new();
    project.write("lua/image.md", "mine");
    assert_eq!(project.run(&["reference", "--out", "lua"]).faults(), ["OUTPUT_FOREIGN"]);
    assert_eq!(project.tree("lua").len(), 1);

    std::fs::rename(project.path("lua/image.md"), project.path("lua/notes.md")).unwrap();
    project.run(&["reference", "--out", "lua"]).ok();
    let page = project.read("lua/image.md");
    assert!(page.contains("](mask.md#type-mask)") && page.contains("](#type-image)"), "{page}");
    project.write("lua/gone.md", page.replace("# image", "# gone")).write("lua/copy.md", &page);
    project.run(&["reference", "--out", "lua"]).ok();
    let files = project.tree("lua");
    let names = ["notes.md", "copy.md", "gone.md", "world.importing.md"];
    assert_eq!(names.map(|name| files.contains_key(name)), [true, true, false, false]);
    let index = project.read("lua/README.md");
    let places =
        ["[world]", "[hoi4]", "[image]", "[eu4.core]"].map(|link| index.find(link).unwrap());
    assert!(places.is_sorted(), "{index}");
}

#[test]
fn every_module_has_an_example_and_describes_each_function_and_field() {
    let project = Project::new();
    let run = project.run(&["reference"]).ok();
    assert_eq!(run.json["diagnostics"], serde_json::json!([]), "{}", run.stderr);
    let page = run.json["text"].as_str().unwrap();

    // What the modules really hold, as a recipe finds it.
    let modules =
        page.lines().filter_map(|line| line.strip_prefix("## ")).filter(|name| *name != "globals");
    let recipe = r#"step("list", function()
      local names = {}
      for _, name in ipairs { MODULES } do
        local module = require(name)
        for key, value in pairs(type(module) == "table" and module or {}) do
          names[#names + 1] = type(value) == "function" and name .. "." .. key or nil
        end
      end
      out.write("names", table.concat(names, "\n"))
    end)"#;
    let list: Vec<_> = modules.map(|name| format!("{name:?}")).collect();
    project.write("r.lua", recipe.replace("MODULES", &list.join(","))).run(&["r.lua"]).ok();
    let names = project.read("build/r/names");
    let missing: Vec<_> =
        names.lines().filter(|name| !page.contains(&format!("| `{name}("))).collect();
    assert!(names.lines().count() > 80 && missing.is_empty(), "not in the reference: {missing:?}");

    assert!(printed(&project, &["reference", "icbm"]).contains("| `NewMap:water(given)` |"));
    assert_eq!(
        project.run(&["reference", "imgae"]).finding("USAGE_MODULE")["remedy"],
        "did you mean `image`?"
    );
}

#[test]
fn a_trace_replaces_only_a_trace() {
    let project = Project::new();
    project.write("r.lua", "step('a', print)");
    for _ in 0..2 {
        let run = project.run(&["r.lua", "--trace", "trace.json"]).ok();
        assert!(run.json["diagnostics"][0].is_null());
    }
    project.run(&["r.lua", "--trace", "r.lua"]).ok().finding("OUTPUT_FOREIGN");
    assert_eq!(project.read("r.lua"), "step('a', print)");
}
