//! `icbm-run mcp`: inspection and rewriting as tools of the Model Context Protocol, over stdio.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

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

use super::target::{Opened, Target};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::Policy;
use crate::games::hoi4;
use crate::games::paradox::edit::{Outcome, schema};

const INSPECT: &str = "hoi4.map_inspect";
const REWRITE: &str = "hoi4.map_rewrite";
/// A field whose JSON is longer than this becomes a resource.
const MAX_INLINE_BYTES: usize = 16 << 10;
const MAX_INLINE_FINDINGS: usize = 20;
/// The oldest resources are dropped beyond this.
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

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn inspect(opened: &Opened, request: &Value) -> Result<Outcome> {
    let request = crate::games::paradox::inspect::parse(request.clone())?;
    let (policy, layers) =
        (Policy::of_mod(&opened.top, &super::explain::rules(), true)?, opened.layers()?);
    let found = hoi4::inspect::inspect(
        &hoi4::inspect::load(&layers, &request)?,
        &layers,
        &request,
        |findings| _ = policy.apply(findings),
    )?;
    Ok(Outcome { findings: found.findings, fields: found.answer, evidence: found.files })
}

impl Server {
    /// Keeps a result under an address that follows from its bytes.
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

    fn call(&self, tool: &str, mut request: Map<String, Value>) -> CallToolResult {
        let target = lock(&self.target);
        let dry_run = tool == REWRITE
            && request.get("dryRun").is_some_and(Value::is_boolean)
            && request.shift_remove("dryRun") == Some(true.into());
        let request = Value::Object(request);
        let work = |opened: Opened| {
            let title = format!(
                "{REWRITE} {}",
                request["operations"][0]["id"].as_str().unwrap_or_default()
            );
            let mut outcome = match tool {
                INSPECT => inspect(&opened, &request)?,
                _ => super::rewrite::apply(&opened, &request, &opened.top, dry_run, title),
            };
            outcome.findings.extend(opened.notes);
            Ok(outcome)
        };
        let outcome = target
            .open_for(&request)
            .and_then(work)
            .unwrap_or_else(|error| Outcome { findings: vec![error], ..Outcome::default() });
        // Faults in the map are an inspection's answer, and not its failure.
        let has_failed = if tool == INSPECT {
            outcome.fields.is_empty()
        } else {
            outcome.findings.iter().any(Diagnostic::is_error)
        };
        self.answer(outcome, has_failed)
    }

    fn answer(
        &self,
        Outcome { mut findings, mut fields, evidence }: Outcome,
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
        findings.sort_by_key(|finding| finding.severity);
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

fn tools() -> Vec<Tool> {
    let tool = |name, description, schema: Value, is_read_only| {
        let schema = Arc::new(schema.as_object().cloned().unwrap_or_default());
        Tool::new(name, description, schema)
            .with_annotations(ToolAnnotations::new().read_only(is_read_only))
    };
    let mut rewrite = crate::games::paradox::edit::catalogue::request_schema::<hoi4::Map>();
    rewrite["properties"]["dryRun"] =
        json!({ "type": "boolean", "description": "Plan, check and report, but write nothing." });
    vec![
        tool(
            INSPECT,
            "Checks the Hearts of Iron IV map, looks up provinces, states and strategic regions, or draws a view. With `lookupOnly` it only looks up. The catalog, picture and navigator come as resources.",
            schema::of::<hoi4::inspect::Request>(),
            true,
        ),
        tool(
            REWRITE,
            "Applies operations to the map in order, all or none. It is refused if the map would gain an error. The diff and a before-and-after picture come as resources. Give a `requestKey` to make a retry harmless.",
            rewrite,
            false,
        ),
    ]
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
        Ok(ListToolsResult::with_all_items(tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if ![INSPECT, REWRITE].contains(&&*call.name) {
            return Err(ErrorData::invalid_params(
                format!("there is no tool `{}`", call.name),
                None,
            ));
        }
        let server = self.clone();
        let result = tokio::task::spawn_blocking(move || {
            server.call(&call.name, call.arguments.unwrap_or_default())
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
pub(super) fn run(arguments: Arguments) -> Result<super::Reply> {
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
    serve().map(|()| super::Reply::default()).map_err(failed)
}
