//! `icbm-run explain`: why a finding matters, and how to fix it.

use serde_json::json;

use super::reply::Reply;
use crate::diagnostic::{Diagnostic, Result, Rule};
use crate::games::rules;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A finding's code, or part of one; without it, every code is listed
    code: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let wanted =
        arguments.code.as_deref().unwrap_or_default().trim().to_uppercase().replace('-', "_");
    let all = rules();
    let is_exact = |rule: &Rule| {
        rule.code == wanted || rule.code.split_once('_').is_some_and(|code| code.1 == wanted)
    };
    let has_exact = all.iter().any(is_exact);
    let found: Vec<_> = all
        .iter()
        .filter(|rule| if has_exact { is_exact(rule) } else { rule.code.contains(&wanted) })
        .collect();
    if found.is_empty() {
        return Err(Diagnostic::error("USAGE_CODE", format!("no check has the code `{wanted}`"))
            .remedy("`icbm-run explain` lists them all")
            .suggest(&wanted, all.iter().map(|rule| rule.code)));
    }
    let describe = |&&Rule { code, severity, why, fix }: &&Rule| match has_exact {
        true => format!(
            "{code} ({severity})\n\n{why}\n\nTo fix it: {fix}.\nTo silence it: add the line {code} to icbm-run.ignore in the mod's folder.\n\n"
        ),
        false => format!("{code} ({severity}): {why}\n"),
    };
    let entry = |rule: &&Rule| json!({ "code": rule.code, "severity": rule.severity, "why": rule.why, "fix": rule.fix });
    let reply = Reply::default().with("rules", found.iter().map(entry).collect::<Vec<_>>());
    Ok(reply.saying(found.iter().map(describe).collect::<String>()))
}
