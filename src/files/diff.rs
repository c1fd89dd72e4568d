//! What a change does to a file, as a unified diff.

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};
use serde::{Deserialize, Serialize};

use super::Text;

const CONTEXT: u32 = 3;
/// How many equal lines are kept before the first change and after the last, because the diff
/// algorithm may shift a hunk into them.
const MARGIN: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum FileStatus {
    Created,
    Modified,
    Deleted,
    /// Copied into the mod from a layer beneath it, and changed there.
    Overridden,
}

/// The difference between two versions of a file.
#[derive(Clone, Debug, Serialize, Deserialize, schemars::JsonSchema)]
#[schemars(title = "paradox.ChangedFile")]
pub(crate) struct FileDiff {
    /// The file's path in the mod.
    pub path: String,
    /// What happened to the file.
    pub status: FileStatus,
    /// Whether it is not a text file, so that its lines are not counted.
    pub binary: bool,
    /// The number of added lines.
    pub added: u32,
    /// The number of removed lines.
    pub removed: u32,
    #[serde(skip)]
    pub text: String,
}

fn content(bytes: Option<&[u8]>) -> Option<String> {
    let bytes = bytes.unwrap_or_default();
    let is_picture = bytes.starts_with(b"BM") && bytes.get(6..10) == Some(&[0; 4]);
    let text = (!is_picture).then(|| Text::decode(bytes.to_vec()).ok())??;
    let content = if text.bom { format!("\u{feff}{}", text.content) } else { text.content };
    memchr::memchr(0, content.as_bytes()).is_none().then_some(content)
}

/// Lower bounds for the lengths of the common prefix and suffix of two files. The two do not
/// overlap.
pub(crate) fn shared_ends(old: &[u8], new: &[u8]) -> (usize, usize) {
    const BLOCK: usize = 1024;
    let is_same = |(a, b): &(&[u8], &[u8])| a == b && a.len() == BLOCK;
    let head = old.chunks(BLOCK).zip(new.chunks(BLOCK)).take_while(is_same).count() * BLOCK;
    let tails = old[head..].rchunks(BLOCK).zip(new[head..].rchunks(BLOCK));
    (head, tails.take_while(is_same).count() * BLOCK)
}

/// Cuts most of the common prefix and suffix off two texts. Also returns the number of lines cut
/// from the start.
fn trimmed<'a>(before: &'a str, after: &'a str) -> ([&'a str; 2], u32) {
    let old = before.as_bytes();
    let (head, tail) = shared_ends(old, after.as_bytes());
    let start = memchr::memrchr_iter(b'\n', &old[..head]).nth(MARGIN).map_or(0, |end| end + 1);
    let rest = memchr::memchr_iter(b'\n', &old[old.len() - tail..])
        .nth(MARGIN)
        .map_or(0, |end| tail - end - 1);
    let skipped = memchr::memchr_iter(b'\n', &old[..start]).count() as u32;
    ([before, after].map(|text| &text[start..text.len() - rest]), skipped)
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
            let ([before, after], skipped) = trimmed(&before, &after);
            let input = InternedInput::new(before, after);
            let mut diff = Diff::compute(Algorithm::Myers, &input);
            diff.postprocess_lines(&input);
            (file.binary, file.added, file.removed) =
                (false, diff.count_additions(), diff.count_removals());
            // The tab tells `patch` where a name with spaces ends.
            file.text = format!("--- {old}\t\n+++ {new}\t\n");
            let hunks: Vec<_> = diff.hunks().collect();
            for near in hunks.chunk_by(|a, b| b.before.start - a.before.end <= 2 * CONTEXT) {
                write_hunks(&mut file.text, &input, near, skipped);
            }
        }
        file
    }
}

/// Writes neighbouring hunks as one hunk. `skipped` is the number of lines before `input`.
fn write_hunks(text: &mut String, input: &InternedInput<&str>, hunks: &[Hunk], skipped: u32) {
    let (first, last) = (&hunks[0], &hunks[hunks.len() - 1]);
    let lead = first.before.start.min(CONTEXT);
    let trail = (input.before.len() as u32 - last.before.end).min(CONTEXT);
    let extent = |start: u32, end: u32| {
        let length = end - start + lead + trail;
        format!("{},{length}", skipped + start - lead + u32::from(length > 0))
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
    fn a_change_deep_in_a_long_file_keeps_its_line_numbers() {
        let before: String = (1..=9000).map(|line| format!("é{line}\n")).collect();
        let after = before.replace("é5000\n", "new\nlines\n");
        let diff = FileDiff::new("a", Some(before.as_bytes()), Some(after.as_bytes()));
        let lines = " é4997\n é4998\n é4999\n-é5000\n+new\n+lines\n é5001\n é5002\n é5003\n";
        assert_eq!(diff.text, format!("--- a/a\t\n+++ b/a\t\n@@ -4997,7 +4997,8 @@\n{lines}"));
    }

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
