//! `icbm-run check`: what is wrong with a mod's map.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::game_log::{self, Log};
use super::render::count;
use super::reply::Reply;
use super::target::{CheckFlags, IgnoreFlags, Target};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::{Folder, Policy, Source, io_error, write_atomic};
use crate::games::{self, Outcome};

#[derive(clap::Args)]
pub(super) struct Arguments {
    #[command(flatten)]
    target: Target,

    /// Also check the IDs of states, provinces and regions in the mod's scripts
    #[arg(long)]
    references: bool,

    /// Also explain the game's error.log or Fatal.txt [default: the one that the game wrote last]
    #[arg(long, value_name = "FILE", conflicts_with = "accept")]
    log: Option<Option<PathBuf>>,

    #[command(flatten)]
    ignore_flags: IgnoreFlags,

    /// Save the current findings as the mod's baseline. Later checks report only new findings
    #[arg(long, conflicts_with_all = ["all", "no_rules"])]
    accept: bool,

    /// Print each finding as an annotation for GitHub Actions
    #[arg(long)]
    github: bool,

    #[command(flatten)]
    flags: CheckFlags,
}

pub(super) fn run(arguments: &Arguments) -> Result<Reply> {
    Ok(check(arguments).unwrap_or_else(Reply::from).annotating(arguments.github))
}

fn check(arguments: &Arguments) -> Result<Reply> {
    let target = &arguments.target;
    if arguments.accept || !game_log::is_log(&target.path) {
        return check_mod(arguments, target, None);
    }
    let log = Log::open(&target.path)?;
    let (game, folder) = log.origin(target.game);
    if let Some(path) = folder {
        return check_mod(
            arguments,
            &Target { path, game: Some(game), ..target.clone() },
            Some(log),
        );
    }
    let reading = log.read(game, None, &mut Vec::new(), false);
    let text = reading.summary + &verdict(&reading.findings, 0, Path::new("."));
    let reply = Reply::new(reading.findings).with("game", game.title().key);
    Ok(reply.with("log", reading.json).saying(text))
}

fn check_mod(arguments: &Arguments, target: &Target, log: Option<Log>) -> Result<Reply> {
    let mut opened = target.open()?;
    let log = match &arguments.log {
        Some(Some(file)) => Some(Log::open(file)?),
        Some(None) if log.is_none() => {
            Some(Log::open(&game_log::usual(&opened, arguments.flags.documents.as_deref())?)?)
        }
        _ => log,
    };
    let mut house = opened.house_rules(&arguments.flags);
    if arguments.accept && house.notes.iter().any(Diagnostic::is_error) {
        // A baseline without the findings of the house rules would bring them all back.
        let reply = Reply::new(house.notes).saying("The baseline was not changed.");
        return Ok(reply.quoting_from(house.project));
    }
    let policy = arguments.ignore_flags.policy_with(&opened.top, &house, !arguments.accept)?;
    policy.apply_to_remarks(&mut opened.notes);
    let Outcome { mut findings, mut fields, .. } =
        opened.check(&arguments.flags, arguments.references)?;
    findings.append(&mut house.findings);
    policy.apply_to_remarks(&mut house.notes);
    let reading =
        log.map(|log| log.read(opened.game, Some(&opened), &mut findings, arguments.references));
    let mut silenced = policy.apply(&mut findings);
    let mut text = describe(&fields["counts"], target, &opened.bases);
    text.extend(house.printed.iter().map(|line| format!("{line}\n")));
    if !house.ran.is_empty() {
        text += &format!("Ran {}.\n", count(house.ran.len(), "house rule"));
    }
    if let Some(mut reading) = reading {
        // No baseline hides what the game itself has logged.
        silenced += policy.apply_to_remarks(&mut reading.findings);
        findings.splice(..0, reading.findings);
        fields.insert("log".into(), reading.json);
        text += &reading.summary;
    }
    if arguments.accept {
        write_atomic(
            &opened.root.join(Policy::BASELINE_FILE),
            Policy::baseline(&findings).as_bytes(),
        )
        .map_err(|error| io_error("write the baseline", Policy::BASELINE_FILE, &error))?;
        text +=
            &format!("Accepted {} in {}.", count(findings.len(), "finding"), Policy::BASELINE_FILE);
        silenced += std::mem::take(&mut findings).len();
    } else {
        Diagnostic::gather(&mut findings);
        findings.append(&mut house.notes);
        text += &verdict(&findings, silenced, &opened.root);
    }
    findings.extend(house.notes);
    findings.extend(opened.notes);
    let reply = Reply::new(findings)
        .with("game", opened.game.title().key)
        .with_all(fields)
        .with("houseRules", house.ran)
        .with("silenced", silenced);
    let reply = reply.with("bases", labels(&opened.bases)).saying(text);
    Ok(reply.quoting_from(opened.root).quoting_from(house.project))
}

pub(super) fn labels(bases: &[Folder]) -> Vec<String> {
    bases.iter().map(|base| base.label("")).collect()
}

/// Summarizes what was read, as in "Read mod over game: 3 provinces, 2 states."
pub(super) fn describe(counts: &Value, target: &Target, bases: &[Folder]) -> String {
    let counts =
        counts.as_object().into_iter().flatten().map(|(name, number)| format!("{name} {number}"));
    let layers = [vec![target.path.display().to_string()], labels(bases)].concat();
    format!("Read {}: {}.\n", layers.join(" over "), counts.collect::<Vec<_>>().join(", "))
}

/// How many findings there are of each severity, and what to do next. `root` is the mod's folder.
pub(super) fn verdict(findings: &[Diagnostic], silenced: usize, root: &Path) -> String {
    let severities =
        [(Severity::Error, "error"), (Severity::Warning, "warning"), (Severity::Info, "note")];
    let tally = severities.map(|(severity, noun)| {
        count(findings.iter().filter(|finding| finding.severity == severity).count(), noun)
    });
    let hidden = if silenced == 0 {
        String::new()
    } else {
        format!("; {silenced} more silenced (--all shows them)")
    };
    let worst = findings
        .iter()
        .min_by_key(|finding| finding.severity)
        .filter(|finding| finding.severity != Severity::Info);
    let hint = worst.map(|finding| {
        let is_built_in = games::rules().iter().any(|rule| rule.code == finding.code);
        let place = match is_built_in || root == Path::new(".") {
            true => String::new(),
            false => format!(" --in \"{}\"", root.display()),
        };
        format!(" `icbm-run explain {}{place}` says more.", finding.code)
    });
    format!("{}{hidden}.{}\n", tally.join(", "), hint.unwrap_or_default())
}
