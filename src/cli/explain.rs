//! `icbm-run explain`: why a finding matters, and how to fix it.

use std::path::PathBuf;

use serde_json::json;

use super::house_rules;
use super::reply::Reply;
use super::target::{mod_folder_of, open_folder};
use crate::diagnostic::{Diagnostic, Result, Rule, Severity};
use crate::games::rules;

/// A line of a game's log finds a rule if they share a run of this many words and letters.
const MIN_SHARED_WORDS: usize = 3;
const MIN_SHARED_LETTERS: usize = 11;
/// More rules than this are listed on one line each.
const MAX_SHOWN_IN_FULL: usize = 3;

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// A code, a part of a code, or a phrase such as "TOO LARGE BOX" [default: list every code]
    #[arg(value_name = "CODE")]
    words: Vec<String>,

    /// Also explain the house rules of the mod, recipe or library in this folder
    #[arg(long = "in", value_name = "DIR", default_value = ".")]
    project: PathBuf,
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    let (query, folder) = (arguments.words.join(" "), mod_folder_of(&arguments.project));
    open_folder(&folder, "")?;
    let house = match rules().iter().any(|rule| rule.code == query) {
        true => house_rules::Verdict::default(),
        false => house_rules::declared(&folder),
    };
    let all = house.with_built_in_rules();
    // The built-in codes can still be explained.
    let as_warning = |note: &Diagnostic| Diagnostic { severity: Severity::Warning, ..note.clone() };
    let mut notes: Vec<_> = house.notes.iter().map(as_warning).collect();
    let found = search(&all, query.trim());
    if found.is_empty() {
        let message = format!("no code or explanation contains `{query}`");
        let error = Diagnostic::error("USAGE_CODE", message).remedy(
            "`icbm-run explain` lists every code. For a house rule, add --in with the mod's folder",
        );
        notes.push(error.suggest(&query, all.iter().map(|rule| rule.code)));
        return Ok(Reply::new(notes));
    }
    let describe = |&&Rule { code, severity, why, fix }: &&Rule<&str>| {
        if found.len() > MAX_SHOWN_IN_FULL {
            return format!("{code} ({severity}): {why}\n");
        }
        let silence = match severity {
            Severity::Error => String::new(),
            _ => format!(
                "To silence it: add the line {code} to icbm-run.ignore, in the folder of the mod or the recipe.\n"
            ),
        };
        let fix = fix.trim_end_matches('.');
        format!("{code} ({severity})\n\n{why}\n\nTo fix it: {fix}.\n{silence}\n")
    };
    let entry = |rule: &&Rule<&str>| json!({ "code": rule.code, "severity": rule.severity, "why": rule.why, "fix": rule.fix });
    let reply = Reply::new(notes).with("rules", found.iter().map(entry).collect::<Vec<_>>());
    Ok(reply.saying(found.iter().map(describe).collect::<String>()))
}

/// The rules that fit a query best. Each test is tried only if the one before it finds nothing.
fn search<'a>(rules: &'a [Rule<&'a str>], query: &str) -> Vec<&'a Rule<&'a str>> {
    let (code, wanted) = (query.to_uppercase().replace(['-', ' '], "_"), words(query));
    let text = |rule: &Rule<&'a str>| words(&format!("{} {}", rule.why, rule.fix));
    let shares = |rule: &Rule<&'a str>, count: usize| {
        let text = text(rule);
        let is_telling =
            |run: &&[String]| count == wanted.len() || run.concat().len() >= MIN_SHARED_LETTERS;
        wanted
            .windows(count)
            .filter(is_telling)
            .any(|run| text.windows(count).any(|other| other == run))
    };
    type Test<'t, 'a> = &'t dyn Fn(&Rule<&'a str>) -> bool;
    let tests: [Test<'_, 'a>; 5] = [
        &|rule| rule.code == code,
        &|rule| rule.code.split_once('_').is_some_and(|(_, name)| name == code),
        &|rule| rule.code.contains(&code),
        &|rule| !wanted.is_empty() && shares(rule, wanted.len()),
        &|rule| {
            let text = [text(rule), words(rule.code)].concat();
            !wanted.is_empty() && wanted.iter().all(|word| text.contains(word))
        },
    ];
    let passing = |test: &dyn Fn(&Rule<&'a str>) -> bool| -> Option<Vec<_>> {
        Some(rules.iter().filter(|rule| test(rule)).collect::<Vec<_>>())
            .filter(|found| !found.is_empty())
    };
    // A whole line from a log has more words than any rule quotes.
    let longest_run = || {
        let mut counts = (MIN_SHARED_WORDS..wanted.len().min(20)).rev();
        counts
            .find_map(|count| passing(&|rule| shares(rule, count)))
            .filter(|_| query.contains(' '))
    };
    tests.into_iter().find_map(passing).or_else(longest_run).unwrap_or_default()
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}
