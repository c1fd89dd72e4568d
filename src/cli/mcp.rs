//! `icbm-run mcp`: inspection and rewriting as tools of the Model Context Protocol, over stdio.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use base64::Engine;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListResourcesResult, ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams,
    ReadResourceResponse, ReadResourceResult, Resource, ResourceContents, ServerCapabilities,
    ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::{Map, Value, json};

use super::reply::Reply;
use super::target::{CheckFlags, IgnoreFlags, Opened, Target, creator};
use crate::diagnostic::{Diagnostic, Result};
use crate::engine::lock;
use crate::games::{self, Game, Outcome};
use crate::order::Order;

/// A tool's name is the key of the mod's game, a dot, and one of these.
const INSPECT: &str = "map_inspect";
const REWRITE: &str = "map_rewrite";
/// A field whose JSON is longer than this becomes a resource.
const MAX_INLINE_BYTES: usize = 16 << 10;
const MAX_INLINE_FINDINGS: usize = 20;
/// The total size of the resources that are kept. Beyond it, the oldest are dropped.
const MAX_KEPT_BYTES: usize = 256 << 20;

#[derive(clap::Args)]
#[command(mut_arg("path", |path| path.required(false).default_value(".")))]
pub(super) struct Arguments {
    #[command(flatten)]
    target: Target,
}

type Kept = VecDeque<(Resource, Vec<u8>)>;

#[derive(Clone)]
struct Server {
    /// Locked for the length of a call, so that no call reads what another is writing.
    target: Arc<Mutex<Target>>,
    resources: Arc<Mutex<Kept>>,
}

fn inspect(opened: &Opened, request: Map<String, Value>) -> Result<Outcome> {
    let policy = IgnoreFlags::default().policy(&opened.top, true)?;
    let found = opened.inspect(&CheckFlags::default(), request, &policy)?.0;
    Ok(Outcome {
        findings: found.findings,
        fields: found.answer,
        evidence: found.files,
        ..Outcome::default()
    })
}

/// Runs one tool of one game. A mod of another game is refused, as that game's rules would misread it.
fn run_tool(
    target: &Target,
    game: &dyn Game,
    tool: &str,
    mut request: Map<String, Value>,
) -> Result<Outcome> {
    let dry_run = tool == REWRITE
        && request.get("dryRun").is_some_and(Value::is_boolean)
        && request.shift_remove("dryRun") == Some(true.into());
    let json = Value::Object(request.clone());
    let opened = target.open_for(&json)?;
    let (asked, found) = (game.title(), opened.game.title());
    let mut outcome = if asked.key != found.key {
        let message = format!("this is a mod of {}, and not of {}", found.name, asked.name);
        let error = Diagnostic::error("USAGE_GAME", message).remedy(format!(
            "list the tools again, and call one that starts with `{}.`",
            found.key
        ));
        Outcome { findings: vec![error], ..Outcome::default() }
    } else if tool == INSPECT {
        inspect(&opened, request)?.with("game", found.key)
    } else {
        let id = json["operations"][0]["id"].as_str().unwrap_or_default();
        let title = format!("{}.{REWRITE} {id}", found.key);
        super::rewrite::apply(&opened, &json, &opened.top, dry_run, title).with("game", found.key)
    };
    outcome.findings.extend(opened.notes);
    Ok(outcome)
}

impl Server {
    /// Stores a result as a resource, under a URI made from its hash.
    fn keep(&self, name: &str, bytes: Vec<u8>) -> Resource {
        let kind = match name.rsplit('.').next() {
            Some("json") => "application/json",
            Some("png") => "image/png",
            Some("html") => "text/html",
            _ => "text/plain",
        };
        let uri = format!("icbm-run://results/{}/{name}", &blake3::hash(&bytes).to_hex()[..16]);
        let resource = Resource::new(uri, name).with_mime_type(kind).with_size(bytes.len() as u64);
        let mut kept = lock(&self.resources);
        kept.retain(|old| old.0.uri != resource.uri);
        while kept.iter().map(|old| old.1.len()).sum::<usize>() > MAX_KEPT_BYTES {
            kept.pop_front();
        }
        kept.push_back((resource.clone(), bytes));
        resource
    }

    fn call(&self, game: &dyn Game, tool: &str, request: Map<String, Value>) -> CallToolResult {
        let outcome = run_tool(&lock(&self.target), game, tool, request)
            .unwrap_or_else(|error| Outcome { findings: vec![error], ..Outcome::default() });
        // An inspection that finds faults in the map has still succeeded.
        let has_failed = if tool == INSPECT {
            outcome.fields.is_empty()
        } else {
            outcome.findings.iter().any(Diagnostic::is_error)
        };
        self.answer(outcome, has_failed)
    }

    fn answer(
        &self,
        Outcome { mut findings, mut fields, evidence, .. }: Outcome,
        has_failed: bool,
    ) -> CallToolResult {
        let mut links: Vec<_> =
            evidence.into_iter().map(|(name, bytes)| self.keep(name, bytes)).collect();
        for (name, value) in &mut fields {
            let text = value.to_string();
            if text.len() > MAX_INLINE_BYTES {
                let link = self.keep(&format!("{name}.json"), text.into_bytes());
                *value = json!({ "resource": link.uri });
                links.push(link);
            }
        }
        findings.order_by_key(|finding| finding.severity);
        let mut answer = json!({ "ok": !findings.iter().any(Diagnostic::is_error), "diagnosticCount": findings.len() });
        if findings.len() > MAX_INLINE_FINDINGS {
            links.push(self.keep("diagnostics.json", json!(findings).to_string().into_bytes()));
            findings.truncate(MAX_INLINE_FINDINGS);
        }
        answer["diagnostics"] = json!(findings);
        fields.into_iter().for_each(|(name, value)| answer[name] = value);
        answer["resources"] =
            links.iter().map(|link| (link.name.clone(), json!(link.uri))).collect();
        let mut result = if has_failed {
            CallToolResult::structured_error(answer)
        } else {
            CallToolResult::structured(answer)
        };
        result.content.extend(links.into_iter().map(ContentBlock::ResourceLink));
        result
    }
}

fn tools(game: &dyn Game) -> Vec<Tool> {
    let tool = |name: &str, description: String, schema: Value| {
        let schema = Arc::new(schema.as_object().cloned().unwrap_or_default());
        Tool::new(format!("{}.{name}", game.title().key), description, schema)
            .with_annotations(ToolAnnotations::new().read_only(name == INSPECT))
    };
    let schema = game.inspection_schema();
    let work = match schema["properties"]["lookupOnly"].is_object() {
        true => {
            "looks up provinces and their groups, or draws a view. With `lookupOnly` it only looks up. The catalog, picture"
        }
        false => "and draws it. The picture",
    };
    let name = game.title().name;
    let description = format!("Checks the {name} map, {work} and navigator come as resources.");
    let mut tools = vec![tool(INSPECT, description, schema)];
    if let Some(rewriter) = game.rewriter() {
        let mut schema = rewriter.request_schema();
        schema["properties"]["dryRun"] = json!({ "type": "boolean", "description": "Plan, check and report, but write nothing." });
        let description = "Applies operations to the map in order, all or none. It is refused if the map would gain an error. The diff and a before-and-after picture come as resources. Give a `requestKey` to make a retry harmless.";
        tools.push(tool(REWRITE, description.into(), schema));
    }
    tools
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new(
                env!("CARGO_PKG_NAME"),
                env!("CARGO_PKG_VERSION"),
            ))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // A folder without a map gets the tools of a game that can create one. Calling them reports
        // what is wrong.
        let game = lock(&self.target).game().ok().flatten().or_else(|| creator(&|_| true));
        Ok(ListToolsResult::with_all_items(game.map(tools).unwrap_or_default()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (key, name) = call.name.split_once('.').unwrap_or_default();
        let tool = [INSPECT, REWRITE].into_iter().find(|tool| *tool == name);
        let Some((game, tool)) = games::named(key).zip(tool) else {
            let message = format!("there is no tool `{}`", call.name);
            return Err(ErrorData::invalid_params(message, None));
        };
        let server = self.clone();
        let result = tokio::task::spawn_blocking(move || {
            server.call(game, tool, call.arguments.unwrap_or_default())
        })
        .await;
        result.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        Ok(ListResourcesResult::with_all_items(
            lock(&self.resources).iter().map(|kept| kept.0.clone()).collect(),
        ))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let kept = lock(&self.resources);
        let absent = || {
            ErrorData::resource_not_found(
                "there is no such result, or no longer; call the tool again",
                None,
            )
        };
        let (resource, bytes) =
            kept.iter().find(|kept| kept.0.uri == request.uri).ok_or_else(absent)?;
        let contents = match std::str::from_utf8(bytes) {
            Ok(text) => ResourceContents::text(text, &request.uri),
            Err(_) => ResourceContents::blob(
                base64::engine::general_purpose::STANDARD.encode(bytes),
                &request.uri,
            ),
        };
        Ok(ReadResourceResult::new(vec![
            contents.with_mime_type(resource.mime_type.clone().unwrap_or_default()),
        ])
        .into())
    }
}

/// Serves until the client closes standard input.
pub(super) fn run(arguments: Arguments) -> Result<Reply> {
    let server =
        Server { target: Arc::new(Mutex::new(arguments.target)), resources: Arc::default() };
    let serve = || -> anyhow::Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_time().build()?.block_on(async {
            server.serve(rmcp::transport::stdio()).await?.waiting().await?;
            Ok(())
        })
    };
    let failed = |error| {
        Diagnostic::error("MCP", format!("the session failed: {error}"))
            .remedy("start this command from an MCP client")
    };
    serve().map(|()| Reply::default()).map_err(failed)
}
