//! A server for one user's browser. It listens on loopback, and answers only at a URL that contains
//! a secret. Request paths never name files.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

use super::Pages;
use crate::diagnostic::{Diagnostic, Result};

/// The largest request body, enough for a few million vertices.
const MAX_BODY_BYTES: usize = 128 << 20;

const HEADERS: [(&str, &str); 5] = [
    ("Cache-Control", "no-store"),
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; \
         connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; form-action 'none'",
    ),
];

/// A request's method and path, without the secret.
pub(super) enum Route<'a> {
    Get(&'a str),
    Post(&'a str, &'a [u8]),
}

pub(super) enum Answer {
    Page(Vec<u8>),
    Json(Value),
    Missing,
}

pub(crate) struct Server {
    listener: TcpListener,
    runtime: Runtime,
    gate: Arc<Gate>,
}

/// Decides who is let in.
struct Gate {
    port: u16,
    token: String,
}

/// A status, a media type and a body.
type Reply = (u16, &'static str, Vec<u8>);

fn plain(status: u16, text: &str) -> Reply {
    (status, "text/plain; charset=utf-8", text.into())
}

/// An error in the form that the page's script reads.
fn refusal(status: u16, error: &Diagnostic) -> Reply {
    (status, "application/json", json!({ "error": error }).to_string().into())
}

fn header<'a>(request: &'a Request<Incoming>, name: &str) -> Option<&'a str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// The limit holds whether or not the request declares its length.
async fn read_body(body: Incoming) -> Result<Bytes, Reply> {
    let too_large = || {
        let message = format!("the edits are larger than {} MiB", MAX_BODY_BYTES >> 20);
        let remedy = "simplify the drawing, so that it has fewer vertices";
        refusal(413, &Diagnostic::error("EDIT_DRAWING", message).remedy(remedy))
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match Limited::new(body, MAX_BODY_BYTES).collect().await {
        Ok(body) => Ok(body.to_bytes()),
        Err(cause) if cause.is::<LengthLimitError>() => Err(too_large()),
        Err(_) => Err(plain(400, "The request was cut short.")),
    }
}

/// A request with a body is a POST.
fn answer(pages: &Pages, path: &str, body: Option<&[u8]>) -> Reply {
    match pages.answer(body.map_or(Route::Get(path), |body| Route::Post(path, body))) {
        Ok(Answer::Page(page)) => (200, "text/html; charset=utf-8", page),
        Ok(Answer::Json(value)) => (200, "application/json", value.to_string().into()),
        Ok(Answer::Missing) => plain(404, "There is no such page."),
        Err(error) if body.is_none() => plain(409, &error.to_string()),
        Err(error) => refusal(409, &error),
    }
}

fn response((status, kind, body): Reply) -> hyper::http::Result<Response<Full<Bytes>>> {
    let mut response = Response::builder().status(status).header("Content-Type", kind);
    for (name, value) in HEADERS {
        response = response.header(name, value);
    }
    response.body(body.into())
}

impl Gate {
    /// The path after the secret, if the request comes from this server's page.
    fn admit(&self, request: &Request<Incoming>) -> Result<String, &'static str> {
        // Guard against DNS rebinding: another site's name can resolve to this machine, but `Host`
        // still shows that name.
        let ours = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let host = header(request, "Host").filter(|host| ours.iter().any(|name| name == host));
        let our_origin =
            format!("http://{}", host.ok_or("This server answers only as 127.0.0.1.")?);
        let is_ours = header(request, "Origin")
            .map_or(request.method() == Method::GET, |origin| origin == our_origin);
        if !is_ours {
            return Err("This server answers only its own page.");
        }
        let path = request.uri().path();
        let (token, rest) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
        // Digests compare in constant time.
        match blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes()) {
            true => Ok(rest.to_owned()),
            false => Err("Open the whole address that icbm-run printed. It is new at each start."),
        }
    }

    async fn reply(&self, request: Request<Incoming>, pages: Arc<Pages>) -> Reply {
        let path = match self.admit(&request) {
            Ok(path) => path,
            Err(cause) => return plain(403, cause),
        };
        let body = match *request.method() {
            Method::GET => None,
            Method::POST => match read_body(request.into_body()).await {
                Ok(body) => Some(body),
                Err(reply) => return reply,
            },
            _ => return plain(405, "Only GET and POST are answered."),
        };
        // Drawing a large map takes a while, and must not hold up other requests. A save that has
        // started runs to its end even if the tab is closed.
        let work = tokio::task::spawn_blocking(move || answer(&pages, &path, body.as_deref()));
        work.await.unwrap_or_else(|_| plain(500, "icbm-run failed. Its terminal says why."))
    }
}

impl Server {
    /// Starts listening. Port 0 picks any free port.
    pub fn bind(port: u16) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| {
            Diagnostic::error("SERVE_PORT", format!("cannot serve the page: {cause}"))
                .remedy("choose another --port, or leave it out to take any that is free")
        };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|cause| failed(&cause))?;
        let listener = runtime.block_on(TcpListener::bind((Ipv4Addr::LOCALHOST, port)));
        let listener = listener.map_err(|cause| failed(&cause))?;
        let port = listener.local_addr().map_err(|cause| failed(&cause))?.port();
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| failed(&cause))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        Ok(Self { listener, runtime, gate: Arc::new(Gate { port, token }) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.gate.port, self.gate.token)
    }

    /// Answers until the process ends.
    pub fn serve(self, pages: &Arc<Pages>) -> ! {
        loop {
            // The runtime serves the open connections while it waits for the next.
            self.runtime.block_on(self.accept(pages.clone()));
        }
    }

    async fn accept(&self, pages: Arc<Pages>) {
        let Ok((stream, _)) = self.listener.accept().await else {
            // The process may have no file handle left until another connection closes.
            return tokio::time::sleep(Duration::from_millis(100)).await;
        };
        let gate = self.gate.clone();
        let service = service_fn(move |request| {
            let (gate, pages) = (gate.clone(), pages.clone());
            async move { response(gate.reply(request, pages).await) }
        });
        // With a timer, hyper closes a connection that sends no request for 30 seconds.
        let mut http = http1::Builder::new();
        tokio::spawn(http.timer(TokioTimer::new()).serve_connection(TokioIo::new(stream), service));
    }
}
