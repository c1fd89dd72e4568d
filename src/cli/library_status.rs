//! `icbm-run list` and `outdated`.

use super::libraries::Place;
use super::reply::Reply;
use crate::diagnostic::{Diagnostic, Result};
use crate::libraries::status::{Listed, Outdated, State};

fn describe(library: &Listed) -> String {
    let state = match library.state {
        State::Pinned => "pinned",
        State::Followed => "not pinned",
        State::Changed => "changed since it was pinned",
        State::Unlocked => "not in the lock",
        State::Missing => "missing",
    };
    let mut text = library.name.clone();
    text.extend(library.version.iter().map(|version| format!(" {version}")));
    text += &format!(" ({state}{})\n", if library.has_rules { "; has house rules" } else { "" });
    text.extend(library.description.iter().map(|description| format!("    {description}\n")));
    text + &format!("    From {}\n", library.source)
}

pub(super) fn list(place: &Place) -> Result<Reply> {
    let reply = place.open()?.list().map_or_else(Reply::from, |(libraries, notes)| {
        let text = match libraries.is_empty() {
            true => "This folder uses no libraries. To add one, run `icbm-run add`.".to_owned(),
            false => libraries.iter().map(describe).collect::<String>(),
        };
        Reply::new(notes).with("libraries", libraries).saying(text)
    });
    Ok(reply.quoting_from(&place.project))
}

fn advise(library: &Outdated) -> String {
    let Outdated { name, current, update, latest } = library;
    let mut text = format!("{name} is at {current}.\n");
    if let Some(update) = update {
        text += &format!("    `icbm-run update {name}` brings {update}.\n");
    }
    match latest {
        Some(latest) if name.contains('.') => {
            text + &format!(
                "    {latest} is out, but the library that uses it does not allow it.\n"
            )
        }
        Some(latest) => {
            text + &format!(
                "    {latest} is out. Read what changed, then run `icbm-run update {name} --version {latest}`.\n"
            )
        }
        None => text,
    }
}

pub(super) fn outdated(place: &Place) -> Result<Reply> {
    let reply = place.open()?.outdated().map_or_else(Reply::from, |(libraries, notes)| {
        let text = match libraries.is_empty() && !notes.iter().any(Diagnostic::is_error) {
            true => "No library from git has a newer version.".to_owned(),
            false => libraries.iter().map(advise).collect::<String>(),
        };
        Reply::new(notes).with("libraries", libraries).saying(text)
    });
    Ok(reply.quoting_from(&place.project))
}
