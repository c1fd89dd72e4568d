//! Applies a rewrite's plan to the mod on disk, and reports the result.

use serde_json::{Map, Value, json};

use super::{RewritePlan, Workspace, codes};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::commit::{self, Committer, Note};
use crate::files::{FileDiff, Folder, Watched};
use crate::games::{InPlace, Outcome};

type Planner<'a> = &'a dyn Fn(Workspace) -> Result<RewritePlan>;

impl InPlace<'_> {
    /// Plans, and commits unless the plan has an error or this is a dry run.
    pub fn run(&self, planner: Planner) -> Outcome {
        let mut outcome = Outcome::default();
        outcome.fields.insert("outcome".into(), "blocked".into());
        if let Err(error) = self.attempt(planner, &mut outcome) {
            outcome.findings.push(error);
            outcome.fields["outcome"] = "blocked".into();
        }
        outcome.fields.insert("dryRun".into(), self.dry_run.into());
        outcome
    }

    fn attempt(&self, planner: Planner, outcome: &mut Outcome) -> Result<()> {
        outcome.findings = commit::recover(self.root)?;
        if let Some(fields) = self.replayed()? {
            outcome.fields = fields;
            return Ok(());
        }
        let top = Folder::open(self.root, "")?;
        let watched = Watched::new(&top);
        let plan = planner(Workspace::new(&watched, self.bases, self.inputs))?;
        let (changes, diffs): (Vec<_>, Vec<FileDiff>) = plan.changes.into_iter().unzip();
        let word = match () {
            _ if plan.findings.iter().any(Diagnostic::is_error) => "blocked",
            _ if changes.is_empty() => "unchanged",
            _ if self.dry_run => "planned",
            _ => "applied",
        };
        outcome.findings.extend(plan.findings);
        let common =
            [("outcome", json!(word)), ("meaning", json!(plan.meaning)), ("files", json!(diffs))];
        outcome.fields.extend(
            common.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(plan.fields),
        );
        let diff = diffs.into_iter().flat_map(|diff| diff.text.into_bytes()).collect();
        outcome.evidence.extend(
            [("changes.diff", diff)]
                .into_iter()
                .chain(plan.picture.map(|png| ("comparison.png", png))),
        );
        if word == "applied" {
            let committer = Committer::lock(self.root)?;
            outcome.findings.extend(committer.recover()?);
            watched.verify(&Folder::open(self.root, "")?)?;
            let data = self.key().map(
                |key| json!({ "key": key, "digest": self.digest(), "report": outcome.fields }),
            );
            committer.commit(&changes, Note { title: self.title.clone(), data: data.into() })?;
        }
        for change in changes.into_iter().filter(|_| word != "blocked") {
            outcome.versions[0].set(&change.path, change.before);
            outcome.versions[1].set(&change.path, change.after);
        }
        Ok(())
    }

    fn key(&self) -> Option<&str> {
        self.request["requestKey"].as_str()
    }

    fn digest(&self) -> String {
        let mut operations = self.request["operations"].clone();
        operations.sort_all_objects();
        blake3::hash(operations.to_string().as_bytes()).to_string()
    }

    /// Returns the earlier report if this request was already applied under its key and not undone.
    fn replayed(&self) -> Result<Option<Map<String, Value>>> {
        let Some(key) = self.key() else { return Ok(None) };
        let history = commit::history(self.root)?;
        let Some(Note { data, .. }) = history.iter().find(|note| note.data["key"] == key) else {
            return Ok(None);
        };
        if data["digest"] != self.digest() {
            return Err(codes::REQUEST_KEY_REUSED
                .say(format!("other operations were applied under the key {key:?}")));
        }
        let mut fields = data["report"].as_object().cloned().unwrap_or_default();
        fields.extend([("outcome".into(), "applied".into()), ("replayed".into(), true.into())]);
        Ok(Some(fields))
    }
}
