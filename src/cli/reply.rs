//! The reply of every command, as text or JSON, and its exit status.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;
use serde_json::{Value, json};

use super::{github, render};
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Format {
    People,
    Json,
}

/// An error among the diagnostics makes the exit status 1, or 2 if its code starts with `USAGE`.
#[derive(Default)]
pub(super) struct Reply {
    diagnostics: Vec<Diagnostic>,
    /// The names and the JSON texts of the object's other fields.
    fields: Vec<(String, String)>,
    text: String,
    folders: Vec<PathBuf>,
    annotates: bool,
}

fn json_text(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("a reply holds only what JSON can")
}

fn set(fields: &mut Vec<(String, String)>, name: &str, text: String) {
    match fields.iter_mut().find(|field| field.0 == name) {
        Some(field) => field.1 = text,
        None => fields.push((name.to_owned(), text)),
    }
}

impl From<Diagnostic> for Reply {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(vec![diagnostic])
    }
}

impl Reply {
    pub fn new(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, ..Self::default() }
    }

    /// Adds a field to the JSON object.
    pub fn with(mut self, name: &str, value: impl Serialize) -> Self {
        set(&mut self.fields, name, json_text(&value));
        self
    }

    /// Adds each field of a struct to the JSON object.
    pub fn with_all(mut self, fields: impl Serialize) -> Self {
        if let Value::Object(fields) = json!(fields) {
            for (name, value) in fields {
                set(&mut self.fields, &name, json_text(&value));
            }
        }
        self
    }

    /// Sets what people read after the diagnostics.
    pub fn saying(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    /// Adds a folder in which to look for the files that diagnostics name, to quote their lines.
    pub fn quoting_from(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Writes the diagnostics for GitHub Actions, and not for a terminal.
    pub fn annotating(self, annotates: bool) -> Self {
        Self { annotates, ..self }
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// Prints the reply. A closed pipe is ignored.
    pub fn send(self, format: Format) -> ExitCode {
        let errors = || self.diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
        let status = errors()
            .map(|error| if error.code.starts_with("USAGE") { 2 } else { 1 })
            .max()
            .unwrap_or(0);
        let mut text = if self.text.is_empty() {
            String::new()
        } else {
            format!("{}\n", render::printable(self.text.trim_end()))
        };
        if self.annotates {
            text.insert_str(0, &github::annotations(&self.diagnostics, &self.folders));
        } else {
            let findings = render::diagnostics(&self.diagnostics, &self.folders);
            drop(anstream::stderr().write_all(findings.as_bytes()));
        }
        let output = match format {
            Format::People => text,
            Format::Json => {
                drop(std::io::stderr().write_all(text.as_bytes()));
                let mut fields = Vec::new();
                set(&mut fields, "ok", json_text(&(status == 0)));
                set(&mut fields, "diagnostics", json_text(&self.diagnostics));
                self.fields.into_iter().for_each(|(name, text)| set(&mut fields, &name, text));
                let size = fields.iter().map(|(name, text)| name.len() + text.len() + 4);
                let mut object = String::with_capacity(size.sum::<usize>() + 2);
                for (name, text) in &fields {
                    let before = if object.is_empty() { "{" } else { "," };
                    object.extend([before, json_text(name).as_str(), ":", text.as_str()]);
                }
                object + "}\n"
            }
        };
        drop(std::io::stdout().write_all(output.as_bytes()));
        ExitCode::from(status)
    }
}
