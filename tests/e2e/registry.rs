//! Each command treats a mod as one of its game.

use crate::eu4;
use crate::support::Project;

#[test]
fn a_mod_belongs_to_the_game_of_which_it_shows_the_most_signs() {
    let game_of = |files: &[&str], arguments: &[&str]| {
        let project = Project::new();
        files.iter().for_each(|file| _ = project.write(file, ""));
        let run = project.run(&[&["check"], arguments].concat());
        run.json["game"].as_str().unwrap_or("none").to_owned()
    };
    let [area, winds, railways] = ["m/map/area.txt", "m/map/trade_winds.txt", "m/map/railways.txt"];
    assert_eq!(game_of(&[area], &["m"]), "eu4");
    assert_eq!(game_of(&[area, railways], &["m"]), "hoi4");
    assert_eq!(game_of(&[area, winds, railways], &["m"]), "eu4");
    assert_eq!(game_of(&[area, "m/descriptor.mod"], &["m/descriptor.mod"]), "eu4");
    assert_eq!(game_of(&[area, "top/readme.txt"], &["top", "--base", "m"]), "eu4");
    assert_eq!(game_of(&[area], &["m", "--game", "hoi4"]), "hoi4");
    assert_eq!(game_of(&["m/MAPS/A.txt"], &["m/MAPS/A.txt"]), "icbm");
    assert_eq!(game_of(&["m/readme.txt"], &["m"]), "none");
}

#[test]
fn the_documents_flag_takes_the_folder_above_the_games_too() {
    let project = eu4::with_mod();
    project.write("Documents/Paradox Interactive/Europa Universalis IV/map/positions.txt", "");
    project.run(&["check", "mod", "--documents", "Documents"]).finding("EU4_NUDGED_POSITIONS");
}

#[cfg(feature = "mcp")]
mod mcp {
    use std::process::Stdio;

    use rmcp::ServiceExt;
    use rmcp::model::CallToolRequestParams;
    use serde_json::{Value, json};

    use super::*;

    /// Serves `mod` and makes the calls. Gives the tools' names, and each answer with `isError` in it.
    fn session(project: &Project, calls: &[(&'static str, Value)]) -> (Vec<String>, Vec<Value>) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let mut command = tokio::process::Command::from(project.command(&["mcp", "mod"]));
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true);
            let mut server = command.spawn().unwrap();
            let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
            let client = ().serve(pipes).await.unwrap();
            let tools = client.list_all_tools().await.unwrap();
            let mut answers = Vec::new();
            for (tool, arguments) in calls {
                let arguments = arguments.as_object().unwrap().clone();
                let call = CallToolRequestParams::new(*tool).with_arguments(arguments);
                let result = client.call_tool(call).await.unwrap();
                let mut answer = result.structured_content.unwrap();
                answer["isError"] = json!(result.is_error == Some(true));
                answers.push(answer);
            }
            client.cancel().await.unwrap();
            (tools.iter().map(|tool| tool.name.to_string()).collect(), answers)
        })
    }

    #[track_caller]
    fn assert_refused(answer: &Value, code: &str) {
        assert!(answer["isError"] == true && answer["diagnostics"][0]["code"] == code, "{answer}");
    }

    #[test]
    fn an_eu4_mod_is_checked_inspected_and_rewritten_as_eu4() {
        let project = eu4::with_mod();
        let checked = project.run(&["check", "mod"]).ok().json;
        let rename =
            json!({ "id": "a", "kind": "rename_province", "provinceId": 16, "name": "Nordkap" });
        let calls = [
            ("eu4.map_inspect", json!({ "includeOverview": false })),
            ("eu4.map_rewrite", json!({ "operations": [rename] })),
            ("eu4.map_inspect", json!({ "query": "Nordkap", "lookupOnly": true })),
            ("hoi4.map_inspect", json!({})),
        ];
        let (tools, answers) = session(&project, &calls);
        assert_eq!(tools, ["eu4.map_inspect", "eu4.map_rewrite"]);
        for field in ["ok", "game", "counts", "diagnostics"] {
            assert_eq!(answers[0][field], checked[field]);
        }
        assert_eq!(answers[1]["outcome"], "applied", "{}", answers[1]);
        assert_eq!(answers[2]["matches"][0]["id"], 16);
        assert_refused(&answers[3], "USAGE_GAME");
    }

    #[test]
    fn an_icbm_mod_is_checked_and_drawn_but_not_rewritten() {
        let project = Project::new();
        project.run(&["init", "icbm-painted", "."]).ok();
        project.run(&["build.lua", "--out", "built"]).ok();
        for (path, bytes) in project.tree("built") {
            project.write(&format!("mod/{path}"), bytes);
        }
        let (before, checked) = (project.tree("mod"), project.run(&["check", "mod"]).json);
        let calls = [
            ("icbm.map_inspect", json!({})),
            ("icbm.map_inspect", json!({ "query": "a" })),
            ("icbm.map_rewrite", json!({ "operations": [{ "id": "a", "kind": "fix" }] })),
            ("hoi4.map_rewrite", json!({ "operations": [{ "id": "a", "kind": "create_world" }] })),
        ];
        let (tools, answers) = session(&project, &calls);
        assert_eq!(tools, ["icbm.map_inspect"]);
        for field in ["ok", "game", "counts", "diagnostics"] {
            assert_eq!(answers[0][field], checked[field]);
        }
        assert!(answers[0]["resources"]["navigator.html"].is_string(), "{}", answers[0]);
        assert_refused(&answers[1], "USAGE_REQUEST");
        assert_refused(&answers[2], "USAGE_GAME");
        assert_refused(&answers[3], "USAGE_GAME");
        assert!(project.tree("mod") == before);
    }

    #[test]
    fn an_empty_folder_gets_the_tools_that_can_fill_it() {
        let project = Project::new();
        project.write("mod/readme.txt", "");
        let (tools, answers) = session(&project, &[("hoi4.map_inspect", json!({}))]);
        assert_eq!(tools, ["hoi4.map_inspect", "hoi4.map_rewrite"]);
        assert_refused(&answers[0], "USAGE_GAME");
    }
}
