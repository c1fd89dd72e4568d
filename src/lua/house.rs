//! `house.core`: what the stdlib's house rules need from the registry of codes and the ignore lists.

use crate::api::Finding;
use crate::bind::{Job, Module};
use crate::diagnostic::{Diagnostic, Result, Rule, Severity, codes};
use crate::files::{Policy, Subfolder};
use crate::games;

fn check_code(_: &Job, code: String) -> Result<()> {
    let is_plain = |letter: char| matches!(letter, 'A'..='Z' | '0'..='9' | '_');
    let message = if !code.starts_with(char::is_alphabetic) || !code.chars().all(is_plain) {
        format!(
            "the code {code:?} must be English capitals, digits and `_`, and start with a letter"
        )
    } else if code.starts_with("USAGE") {
        format!("`{code}` starts with `USAGE`, which marks a wrong command")
    } else if let Some(built_in) = Policy::mistaken_for(&code, &games::rules()) {
        format!("the code `{code}` is too close to the built-in code `{built_in}`")
    } else {
        return Ok(());
    };
    let remedy = "start it with the name of your team or library, as in `AVALON_NO_OWNER`";
    Err(codes::HOUSE_RULE_INVALID.say(message).remedy(remedy).blaming_value(&code))
}

/// The house rules with these codes, as far as an ignore list needs to know them.
fn as_rules(declared: &[String]) -> Vec<Rule<&str>> {
    let mut rules = Vec::new();
    for code in declared {
        rules.push(Rule { code: code.as_str(), severity: Severity::Warning, why: "", fix: "" });
    }
    rules
}

fn entries_by_kind(
    _: &Job,
    entries: Vec<String>,
    declared: Vec<String>,
) -> Result<(Vec<String>, Vec<String>)> {
    let (built_in, house) = (games::rules(), as_rules(&declared));
    let mut all = house.clone();
    all.extend(games::rules());
    let (mut policy, mut for_check, mut for_house) = (Policy::default(), Vec::new(), Vec::new());
    for entry in entries {
        policy.silence(&entry, &all)?;
        if policy.silence(&entry, &built_in).is_ok() {
            for_check.push(entry.clone());
        }
        if policy.silence(&entry, &house).is_ok() {
            for_house.push(entry);
        }
    }
    Ok((for_check, for_house))
}

fn sift(
    job: &Job,
    findings: Vec<Finding>,
    folder: String,
    ignore: Vec<String>,
    declared: Vec<String>,
) -> Result<Vec<Diagnostic>> {
    let mut policy = Policy::of_mod(&Subfolder::new(job, &folder)?, &[], true)?.with_recipe(job)?;
    for entry in &ignore {
        policy.silence(entry, &as_rules(&declared))?;
    }
    let mut findings: Vec<_> = findings.into_iter().map(Finding::into_diagnostic).collect();
    policy.apply(&mut findings);
    Ok(findings)
}

pub(super) fn module() -> Module {
    Module::new("house.core", "What the library `house` is made of. It may change.")
        .function("games()", "The keys of the games.", |_: &Job| {
            Ok(games::all().into_iter().map(|game| game.title().key.to_owned()).collect::<Vec<_>>())
        })
        .function("check_code(code)", "Refuses a code that a house rule cannot have.", check_code)
        .function(
            "finding(finding)",
            "Refuses a table that is not a finding.",
            |_: &Job, finding: Finding| Ok(finding),
        )
        .function(
            "entries_by_kind(entries, declared)",
            "The entries of an `ignore` list that name built-in codes, and those that name the declared ones.",
            entries_by_kind,
        )
        .function(
            "sift(findings, folder, ignore, declared)",
            "The findings that the mod in `folder`, the recipe and `ignore` do not silence.",
            sift,
        )
}
