//! A mistake in a recipe is shown at its line, with a remedy.

use super::project;

#[test]
fn each_mistake_has_its_line_and_remedy() {
    for (recipe, code, advice) in [
        ("\nlocal x = = 1", "LUA_SYNTAX", "missing comma"),
        ("\nprint(“a”)", "LUA_SYNTAX", "curly quotes with straight ones"),
        ("\nfs.read('SRC\\map.txt')", "LUA_SYNTAX", "write paths with `/`"),
        ("\nstpe('a', print)", "LUA_ERROR", "did you mean `step`?"),
        ("step('a', function()\nfs.raed('x') end)", "LUA_ERROR", "did you mean `read`?"),
        (
            "local size = { width = 1 } step('a', function()\nreturn size.widht * 2 end)",
            "LUA_ERROR",
            "did you mean `width`?",
        ),
        (
            "function helper() end step('a', function()\nhelpr() end)",
            "LUA_ERROR",
            "did you mean `helper`?",
        ),
        ("\njson.encode(1)", "LUA_ERROR", "require \"json\""),
        ("step('a', function()\nfs.read('r.lau') end)", "FILE_MISSING", "did you mean `r.lua`?"),
        (
            "local names = step('names', print)\nstep('b', { nmes }, function(text) return text:upper() end)",
            "RECIPE_NEED",
            "did you mean `names`?",
        ),
        (
            "\nstep('a', function() log.error { message = 'no', remedy = 'yes' } end)",
            "RECIPE",
            "yes",
        ),
        ("\nrequire 'jsno'", "MODULE_MISSING", "did you mean `json`?"),
        ("\nout.write('a', 'b')", "RECIPE_TOP_LEVEL", "move it into"),
        ("step('a', function()\nstep('b', print) end)", "RECIPE_NESTED_STEP", "top level"),
        ("step('a', print)\nstep('a', print)", "STEP_DUPLICATE", "another name"),
        ("\nstep('a', { manaul = true }, print)", "RECIPE_ARGUMENT", "did you mean `manual`?"),
        (
            "local a = step('a', { manual = true }, print)\nstep('b', { a }, print)",
            "STEP_MANUAL",
            "manual = true",
        ),
        (
            "local a = step('a', print) step('b', function()\nreturn a.size end)",
            "RECIPE_HANDLE",
            "among the needs",
        ),
        (
            "local a = step('a', print) step('b', function()\nreturn 'x' .. a end)",
            "RECIPE_HANDLE",
            "among the needs",
        ),
        ("\nstep('a', function() return { print } end)", "RECIPE_VALUE", "cannot take or return"),
        (
            "\nstep('a', function() local t = {} t.t = t return t end)",
            "RECIPE_VALUE",
            "by name or number",
        ),
        (
            "local c = coroutine.create(print)\nstep('a', function() return c end)",
            "RECIPE_CAPTURE",
            "inside the step",
        ),
        (
            "\nrequire('settings').check('map', { titel = 1 }, { title = 'string?' })",
            "RECIPE_SETTING",
            "did you mean `title`?",
        ),
        ("\nerror { code = 'MINE', message = 'no', remedy = 'yes' }", "MINE", "yes"),
    ] {
        let run = project(recipe).run(&["r.lua"]);
        let error = run.finding(code);
        assert_eq!(
            (run.code, &error["file"], &error["line"]),
            (1, &"r.lua".into(), &2.into()),
            "{recipe}"
        );
        assert!(error["remedy"].as_str().unwrap_or_default().contains(advice), "{recipe}: {error}");
        assert!(run.stderr.contains(recipe.lines().nth(1).unwrap()), "{}", run.stderr);
    }
}

#[test]
fn a_setting_without_its_quotes_gets_a_warning() {
    let recipe = "local size = 1\nlocal map = { width = size, old = nil,\nname = Avalon,\nrim = yes }\nlocal seed = Seed or 1";
    let run = project(recipe).run(&["r.lua"]).ok();
    assert_eq!(run.faults(), ["RECIPE_UNDEFINED"; 2]);
    let warning = run.finding("RECIPE_UNDEFINED");
    assert_eq!(warning["line"], 3);
    assert!(run.stderr.contains("\"Avalon\"") && run.stderr.contains("`true`"), "{}", run.stderr);
}

#[test]
fn a_file_with_a_hidden_second_ending_is_named() {
    for (wanted, saved) in [("a.csv", "a.csv.txt"), ("land.png", "land.png.png")] {
        let project = project(&format!("step('a', function() fs.read('{wanted}') end)"));
        let run = project.write(saved, "").run(&["r.lua"]);
        let remedy = run.finding("FILE_MISSING")["remedy"].as_str().unwrap();
        assert!(remedy.starts_with(&format!("rename `{saved}` to `{wanted}`")), "{remedy}");
    }
}

#[test]
fn a_comment_that_the_shell_passes_on_is_ignored() {
    let project = project("step('a', print)");
    let output = project.command(&["r.lua", "#", "build", "it"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn init_advises_a_command_that_builds_the_new_folder() {
    let project = project("");
    for (folder, argument) in [("MyMap", "MyMap"), ("My Map", "\"My Map\""), ("test", "./test")] {
        let run = project.run(&["init", "hoi4", folder]).ok();
        assert!(run.stderr.contains(&format!("`icbm-run {argument} --serve`")), "{}", run.stderr);
        project.run(&[argument.trim_matches('"'), "--list"]).ok();
    }
}

#[test]
fn an_error_in_a_module_names_the_module_or_the_level_that_it_blames() {
    let project = project(
        "local lib = require 'lib'\nstep('a', function()\nlib.fail(option('level', 1))\nend)",
    );
    project.write("lib.lua", "return { fail = function(level)\n\n\n\nerror('no', level) end }");
    for (level, file, line) in [("level=1", "lib.lua", 5), ("level=2", "r.lua", 3)] {
        let run = project.run(&["r.lua", "--set", level]);
        let error = run.finding("LUA_ERROR");
        assert_eq!(
            (&error["file"], &error["line"], &error["step"], &error["message"]),
            (&file.into(), &line.into(), &"a".into(), &"no".into())
        );
    }
}

#[test]
fn modules_that_require_each_other_are_refused() {
    let project = project("require 'a'");
    project.write("a.lua", "require 'b'").write("b.lua", "require 'a'");
    assert_eq!(project.run(&["r.lua"]).finding("LUA_ERROR")["file"], "b.lua");
}

#[test]
fn a_recipe_reads_alike_however_notepad_saved_it() {
    let recipe =
        "-- é\r\nstep('a', function() out.write('x', 'Zürich' .. fs.lines('r.lua')[1]) end)\r\n";
    let utf16 =
        "\u{FEFF}".encode_utf16().chain(recipe.encode_utf16()).flat_map(u16::to_le_bytes).collect();
    for bytes in
        [format!("\u{FEFF}{recipe}").into_bytes(), utf16, recipe.chars().map(|c| c as u8).collect()]
    {
        let project = project("");
        project.write("r.lua", bytes).run(&["r.lua"]).ok();
        assert_eq!(project.read("build/r/x"), "Zürich-- é");
    }
}
