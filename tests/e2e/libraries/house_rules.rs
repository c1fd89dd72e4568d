//! House rules in `check`, builds, `explain` and tests.

use serde_json::{Value, json};

use super::git::release;
use super::{manage, refused};
use crate::hoi4::world::World;
use crate::support::{Project, Run};

const RULES: &str = "icbm-run.rules.lua";
const CODE: &str = "TEAM_FEW_PEOPLE";

/// A rule with the code `TEAM_X` whose `check` has this body, from line 3.
fn rule(game: &str, body: &str) -> String {
    format!(
        "require('house').rule {{ code = 'TEAM_X', game = '{game}', why = 'Because.', fix = 'mend it',\n\
         check = function(map, report, context)\n{body}\nend }}\n"
    )
}

/// The library `team`, and a plain mod in which the second of two states has few people.
fn project() -> Project {
    let project = Project::new();
    project.run(&["init", "library", "team"]).ok();
    for (path, bytes) in project.tree("team/tests/mod") {
        project.write(&format!("mod/{path}"), bytes);
    }
    project
}

/// Checks the mod. It is only a fragment, so the built-in findings are left out.
fn check(project: &Project, flags: &[&str]) -> Run {
    project.run(&[&["check", "mod", "--ignore", "MAP_*"], flags].concat())
}

/// The ID or the name of the subject of each finding with this code.
fn subjects(run: &Run, code: &str) -> Vec<Value> {
    let found = run.every_finding().into_iter().filter(|finding| finding["code"] == code);
    let key = |subject: &Value| subject.get("id").unwrap_or(&subject["key"]).clone();
    found.map(|finding| key(&finding["subject"])).collect()
}

#[test]
fn a_librarys_rule_is_a_real_check_of_a_plain_mod() {
    let project = project();
    release(&project, "team", "v0.1.0");
    manage(&project, &["add", "team", "--version", "0.1"]).ok();
    let run = check(&project, &[]).ok();
    assert_eq!(run.json["houseRules"], json!([CODE]));
    assert_eq!(subjects(&run, CODE), [json!(2)]);
    assert_eq!(run.finding(CODE)["file"], "history/states/2-Outpost.txt");
    assert!(run.stderr.contains("explain TEAM_FEW_PEOPLE --in \"mod\""), "{}", run.stderr);
    let explained = project.run(&["explain", "few people", "--in", "mod"]).ok();
    assert_eq!(explained.json["rules"][0]["fix"], "raise the state's manpower");
    let annotation =
        "::warning file=mod/history/states/2-Outpost.txt,line=1,title=TEAM_FEW_PEOPLE::";
    assert!(check(&project, &["--github"]).stderr.contains(annotation));

    assert!(subjects(&check(&project, &["--ignore", CODE]).ok(), CODE).is_empty());
    assert!(subjects(&check(&project, &["--no-rules"]).ok(), CODE).is_empty());
    project.write("mod/icbm-run.ignore", "MAP_IDS_MOVED\nOTHER_CODE\nTEAM_* history/states/2*");
    assert!(subjects(&check(&project, &[]).ok(), CODE).is_empty());
    assert_eq!(subjects(&check(&project, &["--all"]), CODE), [json!(2)]);
    project.write("mod/icbm-run.ignore", "TEAM_FEW_POEPLE");
    assert_eq!(check(&project, &[]).finding("SILENCE_INVALID")["suggestion"], CODE);
    project.write("mod/icbm-run.ignore", "");

    check(&project, &["--accept"]).ok();
    assert!(subjects(&check(&project, &[]).ok(), CODE).is_empty());
    let stricter = "require('house').configure('TEAM_FEW_PEOPLE', { settings = { least = 1e6 } })";
    project.write(&format!("mod/{RULES}"), stricter);
    assert_eq!(subjects(&check(&project, &[]).ok(), CODE), [json!(1)]);
    project.edit(&format!("mod/{RULES}"), "{ settings", "{ severity = 'error', settings");
    assert_eq!(check(&project, &[]).code, 1);
}

#[test]
fn rules_that_cannot_run_fail_the_check_without_git_and_leave_the_baseline() {
    let project = project();
    release(&project, "team", "v0.1.0");
    manage(&project, &["add", "team", "--version", "0.1"]).ok();
    std::fs::remove_dir_all(project.path("mod/.icbm-run")).unwrap();
    let run = project.run(&["check", "mod"]);
    refused(&run, "LIBRARY_MISSING");
    refused(&run, "HOUSE_RULES_STOPPED");
    assert_eq!(run.json["counts"]["states"], 2);
    refused(&check(&project, &["--ignore", "*"]), "HOUSE_RULES_STOPPED");
    refused(&check(&project, &["--accept"]), "HOUSE_RULES_STOPPED");
    assert!(!project.path("mod/.icbm-run").exists());
    assert!(!project.path("mod/icbm-run.baseline.json").exists());
    check(&project, &["--no-rules"]).ok();
}

#[test]
fn a_rule_reads_only_the_mod_and_writes_nothing() {
    let project = project();
    project.write("secret/a.txt", "secret").write("mod/.git/config", "secret");
    project.write("../settings.json", r#"{ "roots": { "private": "project/secret" } }"#);
    for (body, code) in [
        ("fs.read '../secret/a.txt'", "PATH_OUTSIDE"),
        ("fs.read '@private/a.txt'", "ROOT_UNKNOWN"),
        ("fs.read '.git/config'", "FILE_MISSING"),
        ("fs.read(context.folder .. '/.git/config')", "FILE_MISSING"),
        ("out.write('a.txt', '')", "SANDBOX"),
        ("io.open 'a.txt'", "SANDBOX"),
        ("report(2, 'by its ID')", "RECIPE_ARGUMENT"),
    ] {
        project.write(&format!("mod/{RULES}"), rule("hoi4", body));
        let before = project.tree("");
        let run = check(&project, &[]);
        refused(&run, "HOUSE_RULES_STOPPED");
        let finding = run.finding(code);
        assert_eq!([&finding["file"], &finding["line"]], [&json!(RULES), &json!(3)], "{body}");
        assert_eq!(project.tree(""), before);
        assert!(finding["callers"].is_null(), "{finding}");
    }
    let quoting = "report { message = 'Look.', file = '.git/config', line = 1 }";
    project.write(&format!("mod/{RULES}"), rule("hoi4", quoting));
    let shown = check(&project, &[]).ok().stderr;
    assert!(shown.contains("Look.") && !shown.contains("secret"), "{shown}");
}

#[test]
fn a_slip_in_a_declaration_is_reported_at_its_line() {
    let project = project();
    manage(&project, &["add", "team"]).ok();
    let configure = |rest: &str| format!("require('house').configure({rest})");
    for (text, code) in [
        (rule("hoi", ""), "RECIPE_SETTING"),
        (rule("hoi4", "").replace("TEAM_X", "team x"), "HOUSE_RULE_INVALID"),
        (rule("hoi4", "").replace("TEAM_X", "MAP_STATE_ID_GAP"), "HOUSE_RULE_INVALID"),
        (rule("hoi4", "").replace("TEAM_X", CODE), "HOUSE_RULE_INVALID"),
        (configure("'TEAM_FEW_POEPLE', {}"), "RECIPE_SETTING"),
        (configure("'TEAM_FEW_PEOPLE', { settings = { lest = 1 } }"), "RECIPE_SETTING"),
    ] {
        project.write(&format!("mod/{RULES}"), &text);
        let run = check(&project, &[]);
        assert_eq!(run.finding(code)["file"], RULES, "{text}");
        assert!(run.finding(code)["line"].is_number());
    }
    project.write("r.lua", rule("hoi4", ""));
    refused(&project.run(&["r.lua"]), "HOUSE_RULE_INVALID");
}

#[test]
fn an_installed_copy_is_checked_without_the_libraries_that_stayed_behind() {
    let project = project();
    manage(&project, &["add", "team"]).ok();
    project.write("mod/descriptor.mod", "name = \"Team\"\n");
    project.write("Documents/Paradox Interactive/Hearts of Iron IV/settings.txt", "");
    project.run(&["install", "mod", "--documents", "Documents", "--name", "Team"]).ok();
    let copy = "Documents/Paradox Interactive/Hearts of Iron IV/mod/Team";
    assert_eq!(project.run(&["check", copy]).ok().json["houseRules"], json!([]));
}

#[test]
fn a_rule_leaves_the_files_of_a_base_alone() {
    let project = project();
    manage(&project, &["add", "team"]).ok();
    let state = project.read("mod/history/states/2-Outpost.txt").replace('2', "3");
    project.write("base/history/states/3.txt", state);
    assert_eq!(subjects(&check(&project, &["--base", "base"]), CODE), [json!(2)]);
}

#[test]
fn a_recipes_rules_run_in_the_build_and_on_the_built_mod_of_each_game() {
    let project = Project::new();
    let games = [("hoi4", "states"), ("eu4", "provinces"), ("icbm", "cities")];
    let code = |game: &str| format!("TEAM_{}", game.to_uppercase());
    let mut rules = String::new();
    for (game, records) in games {
        let body = format!("report(map:{records}()[1], 'is first')");
        rules += &rule(game, &body).replace("TEAM_X", &code(game));
    }
    project.write("r.lua", crate::export::SMALL).write(RULES, rules);
    let built = project.run(&["r.lua"]).ok();
    for (game, _) in games {
        let found = subjects(&built, &code(game));
        assert_eq!(found.len(), 1, "{game}");
        let checked = project.run(&["check", &format!("build/r/{game}")]).ok();
        assert_eq!(subjects(&checked, &code(game)), found);
    }

    project.edit(RULES, "why =", "severity = 'error', why =");
    let failed = project.run(&["r.lua"]);
    refused(&failed, "TEAM_HOI4");
    assert_eq!(failed.steps("failed"), ["hoi4.house_rules"]);
    assert!(failed.steps("built").iter().all(|step| step.ends_with("house_rules")));
    project.edit("r.lua", "export.hoi4 {", "export.hoi4 { ignore = { 'TEAM_HOI4' },");
    project.write("icbm-run.ignore", "TEAM_EU4");
    let silenced = project.run(&["r.lua"]).ok();
    assert_eq!(games.map(|game| subjects(&silenced, &code(game.0)).len()), [0, 0, 1]);
}

#[test]
fn expect_names_the_findings_that_are_missing_or_too_many() {
    let project = project();
    let test = |expected: &str| {
        let body =
            "function() log.warning { code = 'A', line = 1 } log.report { { code = 'A' } } end";
        let text =
            format!("step('t', function() require('expect').findings({body}, {expected}) end)");
        project.write("team/tests/more.lua", text).run(&["test", "team", "--only", "more"])
    };
    test("{ 'A', { line = 1, severity = 'warning' } }").ok();
    assert!(test("{ 'A' }").stderr.contains("not expected: { code = \"A\" }"));
    assert!(test("{ 'A', 'A', 'B' }").stderr.contains("missing: \"B\""));
}

#[test]
fn a_rule_that_fails_does_not_stop_the_others() {
    let project = project();
    let (good, bad) = ("report(map:states()[1], 'is first')", "return map.nothing");
    let mut rules = "print 'loading'\n".to_owned();
    for (code, body) in [("TEAM_A", good), ("TEAM_B", bad), ("TEAM_C", good), ("TEAM_D", bad)] {
        rules += &rule("hoi4", body).replace("TEAM_X", code);
    }
    project.write(&format!("mod/{RULES}"), rules);
    let run = check(&project, &[]);
    assert_eq!(refused(&run, "HOUSE_RULES_STOPPED"), "the house rule `TEAM_B` failed");
    assert!(run.stderr.contains("the house rule `TEAM_D` failed"), "{}", run.stderr);
    assert_eq!(run.json["houseRules"], json!(["TEAM_A", "TEAM_C"]));
    assert_eq!(["TEAM_A", "TEAM_C"].map(|code| subjects(&run, code)), [[json!(1)], [json!(1)]]);
    assert_eq!(run.stderr.lines().filter(|line| *line == "loading").count(), 1);
}

#[test]
fn a_check_needs_only_the_libraries_that_have_rules() {
    let project = project();
    project.write("plain/init.lua", "return {}");
    manage(&project, &["add", "plain"]).ok();
    std::fs::rename(project.path("plain"), project.path("gone")).unwrap();
    assert_eq!(check(&project, &[]).ok().faults(), [""; 0]);

    // The lock says nothing about a library that is not pinned.
    project.write("mod/icbm-run.toml", "[libraries]\ndraft = { path = '../draft', pin = false }");
    assert_eq!(check(&project, &[]).ok().faults(), ["HOUSE_RULES_SKIPPED"]);

    project.write("mod/icbm-run.toml", "");
    project.write("outer/icbm-run.toml", "[library]\n[libraries]\ninner = { path = 'inner' }");
    std::fs::rename(project.path("team"), project.path("outer/inner")).unwrap();
    manage(&project, &["add", "outer"]).ok();
    assert_eq!(subjects(&check(&project, &[]).ok(), CODE), [json!(2)]);
    std::fs::remove_file(project.path(&format!("outer/inner/{RULES}"))).unwrap();
    refused(&check(&project, &[]), "LIBRARY_CHANGED");
    std::fs::remove_dir_all(project.path("outer")).unwrap();
    refused(&check(&project, &[]), "LIBRARY_MISSING");
}

#[test]
fn a_library_named_house_works_beside_house_rules() {
    let project = project();
    project.write("house/init.lua", "return { rooms = 3 }").write("house/running.lua", "return {}");
    manage(&project, &["add", "house", "--name", "house"]).ok();
    manage(&project, &["add", "team"]).ok();
    project.write("mod/r.lua", "step('a', function() assert(require('house').rooms == 3) end)");
    project.run(&["mod/r.lua"]).ok();
    assert_eq!(subjects(&check(&project, &[]).ok(), CODE), [json!(2)]);
}

#[test]
fn a_change_lists_the_findings_that_it_adds_and_is_not_stopped_by_them() {
    let (mut world, project) = (World::new(), Project::new());
    let body = "for _, state in ipairs(map:states()) do
        if state.manpower < 1500 then report(state, 'few people') end end";
    world.put(RULES, rule("hoi4", body).replace("why =", "severity = 'error', why ="));
    for folder in ["base", "mod", "theirs"] {
        world.save(&project, folder);
    }
    let operations = json!([
        { "id": "a", "kind": "update_state", "stateId": 3, "changes": { "manpower": 5 } },
        { "id": "b", "kind": "renumber_map_entity", "entity": "state", "fromId": 1, "toId": 2 },
    ]);
    project.write("request.json", json!({ "operations": operations }).to_string());
    for command in [
        &["rewrite", "theirs", "request.json", "--dry-run"][..],
        &["rewrite", "theirs", "request.json"],
        &["merge", "base", "mod", "theirs"],
    ] {
        let run = project.run(command).ok();
        assert_eq!(subjects(&run, "TEAM_X"), [3], "{command:?}");
        assert_eq!(run.finding("TEAM_X")["severity"], "warning");
    }
    let findings = icbm_run::Mod::open(project.path("base")).unwrap().check().unwrap();
    assert!(findings.iter().any(|finding| finding.code == "TEAM_X" && finding.is_error()));
}

#[test]
fn provinces_without_positions_are_otherwise_the_same() {
    let project = World::new().project();
    let province = |options: &str| {
        let expression = format!("map:provinces({options})[72]");
        project.run(&["eval", "mod", &expression]).ok().json["value"].clone()
    };
    let (mut whole, bare) = (province(""), province("{ positions = false }"));
    for name in ["building_positions", "unit_positions"] {
        assert_ne!(whole[name], json!([]), "{name}");
        whole[name] = json!([]);
    }
    assert_eq!(whole, bare);
}
