//! Reads the text files of a model, and finds what a game would misread in them.

use std::ops::Index;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::layers::has_extension;
use super::{Document, FileId, Layers, Place, Script, codes, table};
use crate::diagnostic::{Diagnostic, Result};
use crate::files::{Encoding, LineIndex, check_size, merge_conflict, path};
use crate::parallel;

impl Document {
    /// Reads a file that belongs to no [`Documents`] yet.
    pub fn read(layers: &Layers, path: &str) -> Result<Option<Self>> {
        let Some((layer, entry)) = layers.locate(path)? else { return Ok(None) };
        let source = layers.source(layer);
        let Some(text) = source.read_text(&entry.path)? else { return Ok(None) };
        let label = source.label(&entry.path);
        // Apply the size limit for text, whatever the file's extension.
        check_size(".txt", text.content.len() as u64).map_err(|error| error.in_file(&label))?;
        Ok(Some(Self { id: FileId(0), path: entry.path, label, layer, text: Arc::new(text) }))
    }

    /// Parses the file as a script, and adds its syntax warnings to `findings`.
    pub fn script(&self, findings: &mut Vec<Diagnostic>) -> Script {
        let script = Script::new(self.text.clone(), self.id);
        findings.extend(script.warnings().iter().map(|found| found.clone().in_file(&self.label)));
        script
    }

    /// Puts a finding on a line of this file.
    pub fn at(&self, line: u32, finding: Diagnostic) -> Diagnostic {
        finding.in_file(&self.label).at_line(line)
    }

    /// Fails if an entry of this `default.map` names a file outside the mod.
    pub fn require_paths_inside(&self) -> Result<()> {
        for item in self.script(&mut Vec::new()).root().items() {
            let Some(name) = item.text().filter(|_| !item.key().is_empty()) else { continue };
            if let Err(mut error) = path::normalize(&format!("map/{name}")) {
                error.message =
                    format!("`{}` names `{name}`, which is outside the mod", item.key());
                return Err(self.at(item.line(), error));
            }
        }
        Ok(())
    }

    /// The finding for a file that has a merge conflict.
    pub fn conflict(&self) -> Option<Diagnostic> {
        merge_conflict(&self.text.content).map(|error| error.in_file(&self.label))
    }

    /// The finding for a file that the game cannot read at all.
    pub fn unreadable(&self) -> Option<Diagnostic> {
        let cause = match (self.text.require_text(), self.text.encoding) {
            (Err(error), _) => error.message,
            (_, Encoding::Utf16Le | Encoding::Utf16Be) => "the file is saved as UTF-16".to_owned(),
            (_, Encoding::Utf8 | Encoding::Windows1252) => return self.conflict(),
        };
        Some(self.at(1, codes::TEXT_ENCODING.say(cause)))
    }

    /// Returns a finding if the game would misread the file because of its encoding or characters.
    fn encoding_fault(&self) -> Option<Diagnostic> {
        let returns = || self.at(1, codes::TEXT_LINE_ENDS.say("the lines end in CR alone"));
        let returns = || self.text.has_only_returns().then(returns);
        self.unreadable().or_else(returns).or_else(|| self.lookalike())
    }

    /// Finds the first invisible or look-alike character outside quotes and comments.
    fn lookalike(&self) -> Option<Diagnostic> {
        let content = Some(&self.text.content).filter(|content| !content.is_ascii())?;
        let is_table = has_extension(&self.path, "csv");
        let (offset, what) = table::lines(self).find_map(|row| {
            let code = row.text.split(['"', '#']).next().filter(|code| !code.is_ascii())?;
            code.char_indices().find_map(|(at, letter)| {
                // In a file of mixed encodings, any of these can be the second half of a letter.
                let is_half = code[..at].ends_with(|before: char| !before.is_ascii());
                let what = match letter {
                    '\u{FEFF}' => "a stray byte order mark",
                    _ if is_half => return None,
                    '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' => "an invisible mark",
                    // A table has names without quotes.
                    _ if is_table => return None,
                    '\u{A0}' => "a no-break space",
                    '“' | '”' | '„' => "a curled quote",
                    _ => return None,
                };
                Some((row.place.span.range().start + at, what))
            })
        })?;
        let finding = codes::TEXT_INVISIBLE.say(format!("there is {what} here"));
        Some(finding.in_file(&self.label).at(LineIndex::new(content).position(content, offset)))
    }
}

/// Every text file of a model. The texts are kept, so an edit is a replacement of a
/// [`super::Span`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Documents(Vec<Document>);

impl Documents {
    pub fn add(&mut self, mut document: Document) -> FileId {
        let id = FileId(self.0.len() as u32);
        document.id = id;
        self.0.push(document);
        id
    }

    /// Replaces a file's old version, or adds the file if there is none.
    pub fn put(&mut self, old: Option<FileId>, document: Document) -> FileId {
        let Some(id) = old else { return self.add(document) };
        self.0[id.index()] = Document { id, ..document };
        id
    }

    /// Reads one file, if some layer has it.
    pub fn read(&mut self, layers: &Layers, path: &str) -> Result<Option<Document>> {
        let id = Document::read(layers, path)?.map(|document| self.add(document));
        Ok(id.map(|id| self[id].clone()))
    }

    /// Reads the `.txt` files directly in a folder, in the game's order.
    pub fn read_folder(&mut self, layers: &Layers, folder: &str) -> Result<&[Document]> {
        let entries = layers.scripts_in(folder)?;
        let read: Vec<_> = parallel::map(&entries, |entry| Document::read(layers, &entry.path));
        let first = self.0.len();
        for document in read {
            document?.map(|document| self.add(document));
        }
        Ok(&self.0[first..])
    }

    /// The file with a case-folded path.
    pub fn find(&self, folded: &str) -> Option<FileId> {
        let is_same = |path: &str| match path.is_ascii() {
            true => path.eq_ignore_ascii_case(folded),
            false => path::fold(path) == folded,
        };
        self.0.iter().find(|file| is_same(&file.path)).map(|file| file.id)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Document> {
        self.0.iter()
    }

    /// Locates a finding at a place. It also gets a column if other entries come before it on the
    /// line.
    pub fn at(&self, place: Place, finding: Diagnostic) -> Diagnostic {
        let file = &self[place.file];
        let before = file.text.content.get(..place.span.range().start).unwrap_or_default();
        let before =
            &before[memchr::memrchr2(b'\n', b'\r', before.as_bytes()).map_or(0, |end| end + 1)..];
        let column = (!before.trim().is_empty()).then(|| before.chars().count() as u32 + 1);
        Diagnostic { column, ..file.at(place.line, finding) }
    }

    /// A place as `file:line`, for a message that names a second one.
    pub fn name(&self, place: Place) -> String {
        format!("{}:{}", self[place.file].label, place.line)
    }

    /// A finding for each file that the game would misread.
    pub fn encoding_faults(&self) -> impl Iterator<Item = Diagnostic> {
        self.iter().filter_map(Document::encoding_fault)
    }
}

impl Index<FileId> for Documents {
    type Output = Document;

    fn index(&self, id: FileId) -> &Document {
        &self.0[id.index()]
    }
}
