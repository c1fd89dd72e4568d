//! `icbm-run mcp`, through the official client.

use std::process::Stdio;

use rmcp::ServiceExt;
use rmcp::model::{CallToolRequestParams, ReadResourceRequestParams};
use serde_json::json;

use super::super::world::World;
use super::*;

async fn session(project: &Project) {
    let mut command = tokio::process::Command::from(project.command(&["mcp", "mod"]));
    let mut server =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn().unwrap();
    let client =
        ().serve((server.stdout.take().unwrap(), server.stdin.take().unwrap())).await.unwrap();
    let tools = client.list_all_tools().await.unwrap();
    assert_eq!(
        tools.iter().map(|tool| &*tool.name).collect::<Vec<_>>(),
        ["hoi4.map_inspect", "hoi4.map_rewrite"]
    );
    assert!(tools[0].input_schema["properties"]["lookupOnly"].is_object());
    let call = async |tool: usize, arguments: &Value| {
        let call = CallToolRequestParams::new(tools[tool].name.clone())
            .with_arguments(arguments.as_object().unwrap().clone());
        let result = client.call_tool(call).await.unwrap();
        (result.structured_content.unwrap(), result.is_error == Some(true))
    };
    let read = async |uri: &Value| {
        json!(
            client
                .read_resource(ReadResourceRequestParams::new(uri.as_str().unwrap()))
                .await
                .unwrap()
                .contents[0]
        )
    };

    let (answer, _) = call(0, &json!({})).await;
    assert!(answer.to_string().len() < 4000 && answer["counts"]["states"] == 8);
    assert!(
        read(&answer["resources"]["catalog.json"]).await["text"]
            .as_str()
            .unwrap()
            .contains("Westmark")
    );
    assert!(
        read(&answer["resources"]["overview.png"]).await["blob"]
            .as_str()
            .unwrap()
            .starts_with("iVBOR")
    );

    let mut keyed =
        request(json!({ "kind": "create_state", "provinceIds": [71], "displayName": "Cape" }));
    keyed["requestKey"] = "cape".into();
    let (first, again) = (call(1, &keyed).await.0, call(1, &keyed).await.0);
    assert_eq!(
        [&first["outcome"], &again["replayed"], &again["counts"]["states"]],
        [&json!("applied"), &json!(true), &json!(9)]
    );
    assert!(
        read(&first["resources"]["changes.diff"]).await["text"]
            .as_str()
            .unwrap()
            .contains("+\tid = 9")
    );
    assert_eq!(
        call(0, &json!({ "query": "Cape", "lookupOnly": true })).await.0["matches"][0]["id"],
        9
    );
    assert!(
        call(0, &json!({ "queri": "Cape" })).await.1
            && call(1, &json!({ "operations": [] })).await.1
    );

    std::fs::remove_dir_all(project.path("mod")).unwrap();
    std::fs::create_dir(project.path("mod")).unwrap();
    let (created, _) = call(1, &request(create::small(json!({})))).await;
    assert_eq!(created["outcome"], "applied");
    assert_eq!(call(0, &json!({ "includeOverview": false })).await.0["counts"], created["counts"]);
    client.cancel().await.unwrap();
    assert!(server.wait().await.unwrap().success());
}

#[test]
fn an_agent_inspects_rewrites_and_retries() {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap()
        .block_on(session(&World::new().project()));
}
