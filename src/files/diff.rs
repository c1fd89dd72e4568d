//! What a change does to a file, as a unified diff.

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use serde::{Deserialize, Serialize};

use super::Text;

const CONTEXT: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FileStatus {
    Created,
    Modified,
    Deleted,
    /// Copied into the mod from a layer beneath it, and changed there.
    Overridden,
}

/// The difference between two versions of a file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FileDiff {
    pub path: String,
    pub status: FileStatus,
    pub binary: bool,
    /// Lines.
    pub added: u32,
    pub removed: u32,
    #[serde(skip)]
    pub text: String,
}

fn content(bytes: Option<&[u8]>) -> Option<String> {
    let bytes = bytes.unwrap_or_default();
    let is_picture = bytes.starts_with(b"BM") && bytes.get(6..10) == Some(&[0; 4]);
    let text = (!is_picture).then(|| Text::decode(bytes.to_vec()).ok())??;
    let mark = if text.bom { "\u{feff}" } else { "" };
    (!text.content.contains('\0')).then(|| mark.to_owned() + &text.content)
}

impl FileDiff {
    /// Compares two versions; `None` stands for no file.
    pub fn new(path: &str, before: Option<&[u8]>, after: Option<&[u8]>) -> Self {
        let (status, old, new) = match (before, after) {
            (None, _) => (FileStatus::Created, "/dev/null".to_owned(), format!("b/{path}")),
            (_, None) => (FileStatus::Deleted, format!("a/{path}"), "/dev/null".to_owned()),
            _ => (FileStatus::Modified, format!("a/{path}"), format!("b/{path}")),
        };
        let text = format!("Binary files {old} and {new} differ\n");
        let mut file =
            Self { path: path.to_owned(), status, binary: true, added: 0, removed: 0, text };
        if let Some((before, after)) = content(before).zip(content(after)) {
            let input = InternedInput::new(before.as_str(), after.as_str());
            let mut diff = Diff::compute(Algorithm::Myers, &input);
            diff.postprocess_lines(&input);
            (file.binary, file.added, file.removed) =
                (false, diff.count_additions(), diff.count_removals());
            // The tab tells `patch` where a name with spaces ends.
            file.text = format!("--- {old}\t\n+++ {new}\t\n");
            let hunks: Vec<_> = diff.hunks().collect();
            for near in hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT) {
                write_hunks(&mut file.text, &input, near);
            }
        }
        file
    }
}

/// Writes hunks that lie near each other as one.
fn write_hunks(text: &mut String, input: &InternedInput<&str>, hunks: &[Hunk]) {
    let (first, last) = (&hunks[0], &hunks[hunks.len() - 1]);
    let lead = first.before.start.min(CONTEXT);
    let trail = (input.before.len() as u32 - last.before.end).min(CONTEXT);
    let extent = |start: u32, end: u32| {
        let length = end - start + lead + trail;
        format!("{},{length}", start - lead + u32::from(length > 0))
    };
    let (old, new) =
        (extent(first.before.start, last.before.end), extent(first.after.start, last.after.end));
    *text += &format!("@@ -{old} +{new} @@\n");
    let mut write = |mark: &str, lines: &[imara_diff::Token], range: std::ops::Range<u32>| {
        for line in range.map(|at| input.interner[lines[at as usize]]) {
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            text.extend([mark, line, end]);
        }
    };
    let mut done = first.before.start - lead;
    for hunk in hunks {
        write(" ", &input.before, done..hunk.before.start);
        write("-", &input.before, hunk.before.clone());
        write("+", &input.after, hunk.after.clone());
        done = hunk.before.end;
    }
    write(" ", &input.before, done..done + trail);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_only_the_lines_around_a_change() {
        let diff = FileDiff::new("a b", Some(b"1\n2\n3\n4\n5"), Some(b"1\n2\n3\n4\n5\n6"));
        let end = "\n\\ No newline at end of file\n";
        assert_eq!(
            diff.text,
            format!("--- a/a b\t\n+++ b/a b\t\n@@ -2,4 +2,5 @@\n 2\n 3\n 4\n-5{end}+5\n+6{end}")
        );
        assert!(FileDiff::new("n", None, Some(b"x\n")).text.ends_with("@@ -0,0 +1,1 @@\n+x\n"));
        assert!(FileDiff::new("p", None, Some(b"BM\x01\0\0\0\0\0\0\0")).binary);
    }
}
