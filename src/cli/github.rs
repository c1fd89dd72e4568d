//! Findings as the workflow commands that GitHub Actions shows beside a file's lines.

use std::path::{Component, Path, PathBuf};

use super::render::printable;
use crate::diagnostic::{Diagnostic, Severity};
use crate::order::Order;

/// Escapes text so that it can neither end a workflow command nor start another.
fn message(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A"))
}

fn property(text: &str) -> String {
    message(text).replace(':', "%3A").replace(',', "%2C")
}

/// A finding's file, relative to the top of the repository.
fn repository_path(file: &str, folders: &[PathBuf]) -> String {
    let place = folders.iter().map(|folder| folder.join(file)).find(|place| place.exists());
    let top = std::env::var_os("GITHUB_WORKSPACE").map_or_else(|| ".".into(), PathBuf::from);
    let within = || {
        let real = place.as_ref()?.canonicalize().ok()?;
        Some(real.strip_prefix(top.canonicalize().ok()?).ok()?.to_owned())
    };
    let path = within().or_else(|| place.clone()).unwrap_or_else(|| Path::new(file).to_owned());
    let plain: PathBuf = path.components().filter(|part| *part != Component::CurDir).collect();
    plain.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Formats the findings with errors first, since GitHub shows only the first few.
pub(super) fn annotations(findings: &[Diagnostic], folders: &[PathBuf]) -> String {
    let mut findings: Vec<_> = findings.iter().collect();
    findings.order_by_key(|finding| finding.severity);
    let annotation = |finding: &Diagnostic| {
        let level = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Info => "notice",
        };
        let properties = [
            ("file", finding.file.as_ref().map(|file| repository_path(file, folders))),
            ("line", finding.line.map(|line| line.to_string())),
            ("col", finding.column.map(|column| column.to_string())),
            ("title", Some(finding.code.to_string())),
        ];
        let properties: Vec<_> = (properties.into_iter())
            .filter_map(|(name, value)| Some(format!("{name}={}", property(&value?))))
            .collect();
        // Repeat the location in the message, since the log shows only the message and there is no
        // property for a pixel.
        let lines = [
            Some(finding.headline()),
            Some(format!("At {}", finding.location())).filter(|_| !finding.location().is_empty()),
            finding.remedy.as_ref().map(|remedy| format!("To fix it: {remedy}")),
        ];
        let text = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
        format!("::{level} {}::{}\n", properties.join(","), message(&text))
    };
    findings.into_iter().map(annotation).collect()
}
