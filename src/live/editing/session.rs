//! One run of the map editor: it answers the page, and keeps the back end and the list of changes
//! in step.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::patch;
use super::pending::{Pending, Store};
use crate::diagnostic::{Diagnostic, Result, Severity};
use crate::files::commit;
use crate::games::Outcome;
use crate::games::map_editor::{Change, Gesture, MapBackend, refusal};
use crate::view::navigator::PageData;
use crate::view::navigator::page::png_url;

/// How much of a diff, and how many warnings, the page is sent.
const MAX_DIFF_BYTES: usize = 300_000;
const MAX_WARNINGS: usize = 100;

/// The body of any request of the page.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Request {
    /// The version of the view that the page holds.
    version: u64,
    gesture: Gesture,
    /// The record whose form is wanted.
    kind: String,
    id: String,
    /// The export that is wanted.
    file: String,
}

pub(super) struct Session {
    backend: Box<dyn MapBackend>,
    store: Store,
    pending: Pending,
    /// The view that the pages hold, and a number that is raised whenever it or the list changes.
    shown: PageData,
    version: u64,
    /// Whether the back end could not read its files, so that it must try again.
    must_load: bool,
    /// The fields that the next answer has besides the usual ones.
    news: Map<String, Value>,
}

fn titles(changes: &[Change]) -> Vec<&str> {
    changes.iter().map(|change| change.title.as_str()).collect()
}

/// What the page shows of a review or a save.
fn report(mut outcome: Outcome) -> Value {
    let evidence = |name: &str| outcome.evidence.iter().find(|file| file.0 == name);
    let diff = evidence("changes.diff").map(|(_, bytes)| {
        String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_DIFF_BYTES)]).into_owned()
    });
    let picture = evidence("comparison.png").map(|(_, png)| png_url(png));
    let is_refused = outcome.findings.iter().any(Diagnostic::is_error);
    outcome.findings.retain(|finding| finding.is_error() == is_refused);
    outcome.findings.truncate(MAX_WARNINGS);
    json!({
        "refused": is_refused,
        "findings": outcome.findings,
        "meaning": outcome.fields.get("meaning"),
        "files": outcome.fields.get("files"),
        "diff": diff,
        "picture": picture,
    })
}

impl Session {
    pub fn open(backend: Box<dyn MapBackend>) -> Result<Self> {
        let root = backend.root();
        let store = Store::lock(&root, &backend.name())?;
        commit::recover(&root)?;
        let pending = store.read(&root)?;
        let (shown, news) = (PageData::default(), Map::new());
        let mut session =
            Self { backend, store, pending, shown, version: 1, must_load: true, news };
        session.reload("Your unsaved changes from last time are back.")?;
        session.shown = session.view()?;
        Ok(session)
    }

    fn view(&mut self) -> Result<PageData> {
        Ok(self.backend.view()?.with("offer", &json!(self.backend.offer())))
    }

    /// The data of a page that is loading.
    pub fn first_view(&mut self, undo_command: &str) -> Result<String> {
        self.follow_files()?;
        self.publish()?;
        let view = self.view()?;
        let folder = self.backend.source_folder().map(|folder| folder.display().to_string());
        let mut state = self.state();
        state["undoCommand"] = undo_command.into();
        Ok(view.with("folder", &json!(folder)).with("editing", &state).json())
    }

    fn tell(&mut self, name: &str, value: Value) {
        self.news.insert(name.to_owned(), value);
    }

    /// Reads the files, and applies the changes to them. The first change that fails is set aside
    /// with all later ones, since those may build on it. `notice` is told if there are changes.
    fn reload(&mut self, notice: &str) -> Result<()> {
        self.must_load = true;
        self.backend.load()?;
        self.must_load = false;
        if !self.pending.changes.is_empty() {
            self.tell("notice", notice.into());
        }
        for at in 0..self.pending.changes.len() {
            if let Err(error) = self.backend.apply(&self.pending.changes[at]) {
                let mut unfit = self.pending.changes.split_off(at);
                let notice = format!(
                    "The files have changed, and “{}” no longer fits: {}. Changes set aside: {}. \
                     You find them under Review.",
                    unfit[0].title,
                    error.message,
                    unfit.len()
                );
                self.tell("notice", notice.into());
                self.pending.shelved.append(&mut unfit);
                self.pending.undone.clear();
                break;
            }
        }
        self.store.write(&mut self.pending)
    }

    /// Reloads if another program has changed a file, and says whether it did.
    fn follow_files(&mut self) -> Result<bool> {
        let file = match self.must_load {
            true => Some("A file".to_owned()),
            false => self.backend.changed_file(),
        };
        let Some(file) = file else { return Ok(false) };
        commit::recover(&self.backend.root())?;
        self.reload(&format!(
            "{file} was changed by another program. Your changes now build on the new file."
        ))?;
        Ok(true)
    }

    /// Makes the back end's view the one that pages hold, and returns the patch to it.
    fn publish(&mut self) -> Result<String> {
        let view = self.view()?;
        let patch = patch::between(&self.shown, &view);
        self.version += u64::from(patch != "[]");
        self.shown = view;
        Ok(patch)
    }

    fn state(&mut self) -> Value {
        let mut state = std::mem::take(&mut self.news);
        let Pending { changes, undone, shelved, .. } = &self.pending;
        for (name, list) in [("changes", changes), ("undone", undone), ("shelved", shelved)] {
            state.insert(name.to_owned(), json!(titles(list)));
        }
        state.insert("version".to_owned(), self.version.into());
        state.into()
    }

    /// Returns `None` for an unknown action.
    pub fn answer(&mut self, action: &str, request: &Request) -> Result<Option<Value>> {
        if request.version != self.version {
            return Ok(Some(json!({ "stale": true })));
        }
        let was_broken = self.must_load && self.follow_files()?;
        let done = match action {
            "form" => {
                let fields = self.backend.form(&request.kind, &request.id);
                return Ok(Some(json!({ "fields": fields })));
            }
            "handles" => {
                return Ok(Some(json!({ "handles": self.backend.handles(&request.gesture) })));
            }
            "export" => {
                let text = self.backend.export(&request.file, &self.pending.changes)?;
                return Ok(Some(json!({ "text": text })));
            }
            // The request was made on a map that the files no longer hold.
            _ if was_broken => Ok(true),
            "gesture" => self.gesture(&request.gesture),
            "undo" => self.undo(),
            "redo" => self.redo(),
            "discard" => self.discard(),
            "retry" => self.retry(),
            "forget" => {
                self.pending.shelved.clear();
                self.keep()
            }
            "refresh" => self.follow_files(),
            "review" => self.review(),
            "save" => self.save(),
            _ => return Ok(None),
        };
        if done.as_ref().is_ok_and(|is_changed| *is_changed) || was_broken {
            let patch = self.publish()?;
            self.tell("patch", patch.into());
        }
        if let Err(error) = done {
            let may_ask = action == "gesture" && !request.gesture.permitted;
            self.tell("permission", json!(self.backend.permission(&error).filter(|_| may_ask)));
            self.tell("refusal", json!(error));
        }
        Ok(Some(self.state()))
    }

    // Each action below returns whether the map may look different.

    /// Stores the list after it has changed. If that fails, the changes live on in memory.
    fn keep(&mut self) -> Result<bool> {
        self.version += 1;
        if let Err(error) = self.store.write(&mut self.pending) {
            let notice = format!("Save soon, or your changes end with icbm-run: {}", error.message);
            self.tell("notice", notice.into());
        }
        Ok(true)
    }

    fn push(&mut self, change: Change) -> Result<()> {
        let mut warnings = self.backend.apply(&change)?;
        warnings.retain(|warning| warning.severity == Severity::Warning);
        warnings.truncate(MAX_WARNINGS);
        self.tell("warnings", json!(warnings));
        self.pending.changes.push(change);
        Ok(())
    }

    fn gesture(&mut self, gesture: &Gesture) -> Result<bool> {
        let change = self.backend.plan(gesture)?;
        if change.operations.is_empty() {
            return Ok(false);
        }
        self.store.require_room(&change)?;
        self.push(change)?;
        self.pending.undone.clear();
        self.keep()
    }

    fn rewind(&mut self) -> Result<bool> {
        if self.backend.rewind(&self.pending.changes).is_err() {
            self.reload("The files were read again.")?;
        }
        self.keep()
    }

    fn undo(&mut self) -> Result<bool> {
        let Some(change) = self.pending.changes.pop() else { return Ok(false) };
        self.pending.undone.push(change);
        self.rewind()
    }

    fn redo(&mut self) -> Result<bool> {
        let Some(change) = self.pending.undone.last().cloned() else { return Ok(false) };
        self.push(change)?;
        self.pending.undone.pop();
        self.keep()
    }

    /// Undoes every change, so that even this can be redone.
    fn discard(&mut self) -> Result<bool> {
        let changes = std::mem::take(&mut self.pending.changes);
        self.pending.undone.extend(changes.into_iter().rev());
        self.rewind()
    }

    /// Applies those of the shelved changes that fit.
    fn retry(&mut self) -> Result<bool> {
        for change in std::mem::take(&mut self.pending.shelved) {
            match self.push(change.clone()) {
                Ok(()) => self.pending.undone.clear(),
                Err(error) => {
                    let notice = format!("“{}” does not fit: {}.", change.title, error.message);
                    self.tell("notice", notice.into());
                    self.pending.shelved.push(change);
                }
            }
        }
        self.keep()
    }

    fn review(&mut self) -> Result<bool> {
        let is_reloaded = self.follow_files()?;
        if !self.pending.changes.is_empty() {
            let outcome = self.backend.finish(&self.pending.changes, None);
            self.tell("report", report(outcome));
        }
        Ok(is_reloaded)
    }

    fn save(&mut self) -> Result<bool> {
        if self.follow_files()? {
            // What the user reviewed is no longer what would be saved.
            self.review()?;
            return Ok(true);
        }
        if self.pending.changes.is_empty() {
            return Err(refusal("there are no changes to save"));
        }
        let now = std::time::SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let key = format!("editor-{}", now.as_nanos());
        self.pending.saving = Some(key.clone());
        self.store.write(&mut self.pending)?;
        let outcome = self.backend.finish(&self.pending.changes, Some(&key));
        self.pending.saving = None;
        if outcome.findings.iter().any(Diagnostic::is_error) {
            self.tell("report", report(outcome));
            return Ok(false);
        }
        self.tell("saved", self.pending.changes.len().into());
        self.pending.changes.clear();
        self.pending.undone.clear();
        self.keep()?;
        self.reload("").map(|()| true)
    }
}
