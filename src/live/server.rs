//! A server for one user's browser. It listens on loopback, and answers only at an address with a
//! secret in it. No path that it is asked for names a file.

use std::io::Read;
use std::net::Ipv4Addr;
use std::sync::Arc;

use serde_json::{Value, json};
use tiny_http::{Header, Method, Request, Response};

use super::Pages;
use crate::diagnostic::{Diagnostic, Result};

/// The most that a page may send: some million vertices.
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

/// What was asked for, less the secret.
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
    listener: tiny_http::Server,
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

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|own| own.field.equiv(name)).map(|own| own.value.as_str())
}

impl Gate {
    /// The path after the secret, if the request comes from our own page.
    fn admit(&self, request: &Request) -> Result<String, &'static str> {
        // Another site's name can be made to stand for this machine, but it stays in `Host`.
        let ours = ["127.0.0.1", "localhost"].map(|name| format!("{name}:{}", self.port));
        let host = header(request, "Host").filter(|host| ours.iter().any(|own| own == host));
        let own_origin =
            format!("http://{}", host.ok_or("This server answers only as 127.0.0.1.")?);
        let is_own = header(request, "Origin")
            .map_or(*request.method() == Method::Get, |origin| origin == own_origin);
        if !is_own {
            return Err("This server answers only its own page.");
        }
        let path = request.url().split('?').next().unwrap_or_default();
        let (token, rest) = path.trim_start_matches('/').split_once('/').unwrap_or_default();
        // Digests compare in constant time.
        match blake3::hash(token.as_bytes()) == blake3::hash(self.token.as_bytes()) {
            true => Ok(rest.to_owned()),
            false => Err("Open the whole address that icbm-run printed. It is new at each start."),
        }
    }

    fn reply(&self, request: &mut Request, pages: &Pages) -> Reply {
        let path = match self.admit(request) {
            Ok(path) => path,
            Err(cause) => return plain(403, cause),
        };
        let mut body = Vec::new();
        let route = match request.method().clone() {
            Method::Get => Route::Get(&path),
            Method::Post => {
                let read = request.as_reader().take(MAX_BODY_BYTES as u64).read_to_end(&mut body);
                if read.is_err() {
                    return plain(400, "The request was cut short.");
                }
                Route::Post(&path, &body)
            }
            _ => return plain(405, "Only GET and POST are answered."),
        };
        let is_get = matches!(route, Route::Get(_));
        match pages.answer(route) {
            Ok(Answer::Page(page)) => (200, "text/html; charset=utf-8", page),
            Ok(Answer::Json(value)) => (200, "application/json", value.to_string().into()),
            Ok(Answer::Missing) => plain(404, "There is no such page."),
            Err(error) if is_get => plain(409, &error.to_string()),
            Err(error) => (409, "application/json", json!({ "error": error }).to_string().into()),
        }
    }
}

impl Server {
    /// Port 0 stands for any that is free.
    pub fn bind(port: u16) -> Result<Self> {
        let failed = |cause: &dyn std::fmt::Display| {
            Diagnostic::error("SERVE_PORT", format!("cannot serve the page: {cause}"))
                .remedy("choose another --port, or leave it out to take any that is free")
        };
        let listener =
            tiny_http::Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| failed(&cause))?;
        let port = listener.server_addr().to_ip().map_or(port, |address| address.port());
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|cause| failed(&cause))?;
        let token = format!("{:032x}", u128::from_le_bytes(secret));
        Ok(Self { listener, gate: Arc::new(Gate { port, token }) })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.gate.port, self.gate.token)
    }

    /// Answers until the process ends.
    pub fn serve(self, pages: &Arc<Pages>) {
        for mut request in self.listener.incoming_requests() {
            if request.body_length().is_some_and(|length| length > MAX_BODY_BYTES) {
                // Dropping a request, answered or not, allocates as much as it claims to hold.
                std::mem::forget(request);
                continue;
            }
            let (gate, pages) = (self.gate.clone(), pages.clone());
            // Drawing a large map takes a while, and must not hold up the rest.
            drop(std::thread::Builder::new().spawn(move || {
                let (status, kind, body) = gate.reply(&mut request, &pages);
                let headers = HEADERS.into_iter().chain([("Content-Type", kind)]);
                let response = (headers
                    .filter_map(|(name, value)| Header::from_bytes(name, value).ok()))
                .fold(Response::from_data(body).with_status_code(status), Response::with_header);
                // A tab that was closed meanwhile is no fault.
                drop(request.respond(response));
            }));
        }
    }
}
