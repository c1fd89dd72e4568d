//! `icbm-run diff`: what changed between two versions of a mod, in the map's terms.

use std::path::PathBuf;

use serde_json::Value;

use super::reply::Reply;
use super::rewrite::{listed_changes, save_evidence};
use super::target::Target;
use super::version::{Beneath, Version};
use crate::diagnostic::Result;
use crate::games::ModFolders;
use crate::{parallel, versions};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The earlier version: a mod's folder, an ICBM map file, or a git revision such as HEAD or main:MyMod
    old: PathBuf,

    /// The later version
    new: PathBuf,

    /// The folder for the comparison page and the list of changed lines [default: in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    #[command(flatten)]
    beneath: Beneath,
}

pub(super) fn run(Arguments { old, new, out, beneath }: &Arguments) -> Result<Reply> {
    let both = Version::open_all(&[old, new])?;
    let (old, new) = (&both[0], &both[1]);
    let opened = beneath.open(new, beneath.game(&[new, old])?)?;
    let (game, files) = (opened.game, [old.files(), new.files()]);
    let old_file = Target::alone(&old.path, Some(game)).open()?.file;
    let map_files =
        [old_file.as_ref().or(opened.file.as_ref()), opened.file.as_ref().or(old_file.as_ref())];
    let bases = opened.folders().bases;
    let describe = |side: usize| {
        let (top, file) = (&files[side], map_files[side].map(String::as_str));
        let snapshot =
            game.snapshot(&ModFolders { top, bases: bases.clone(), documents: None, file });
        snapshot.map_err(|error| error.concerning(&format!("in `{}`", both[side].name)))
    };
    let (before, after) = parallel::join(|| describe(0), || describe(1));
    let snapshots = [before?, after?];
    let sides = [0, 1].map(|side| versions::Version {
        name: &both[side].name,
        files: &files[side],
        snapshot: &snapshots[side],
    });
    let report = versions::report(&sides, true)?;

    let mut findings = [&old.notes[..], &new.notes, &opened.notes, &report.findings].concat();
    let written = save_evidence(&opened.root, out.as_deref(), &report.evidence, &mut findings);
    let fields = Value::Object(report.fields);
    let is_same = fields["files"][0].is_null() && fields["meaning"][0].is_null();
    let mut text = listed_changes(&fields);
    match is_same {
        true => text += "The two versions are the same.\n",
        false => text.extend(written.iter().map(|place| format!("See {place}\n"))),
    }
    let reply = Reply::new(findings).with("game", game.title().key).with("same", is_same);
    Ok(reply.with_all(fields).with("evidence", written).saying(text))
}
