//! Decodes the text files that users write: tables, lists, JSON and Lua.
//!
//! These files are only read. Game files may also be written back, so they use [`super::Text`].

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use super::LineIndex;
use crate::diagnostic::{Diagnostic, Result};

/// `chardetng` takes a top-level domain as its hint. Any Western European one favours Windows-1252.
const WESTERN_HINT: &[u8] = b"fr";
/// Dashes, quotes, bullets and other signs of Windows-1252. A row of them is valid Japanese, so a
/// guess leaves out words that have nothing else beyond ASCII.
const PUNCTUATION: &[u8] =
    b"\x80\x82\x84\x85\x86\x87\x8B\x91\x92\x93\x94\x95\x96\x97\x99\x9B\xA0\xA7\xA9\xAB\xAE\xB0\xB7\xBB";
/// The Windows code pages that `encoding_rs` supports under a label other than `cp<number>`.
const CODE_PAGES: [(&str, &str); 9] = [
    ("874", "windows-874"),
    ("932", "shift_jis"),
    ("936", "gbk"),
    ("949", "euc-kr"),
    ("950", "big5"),
    ("10000", "macintosh"),
    ("10007", "x-mac-cyrillic"),
    ("20866", "koi8-r"),
    ("65001", "utf-8"),
];

/// Strips leading byte order marks, and the padding that some tools leave at the end.
fn without_marks(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}').trim_end_matches(['\u{1A}', '\0'])
}

/// Fails if there is a NUL character before the padding at the end. No text has one.
pub(super) fn refuse_nul(text: &str) -> Result<()> {
    if !without_marks(text).contains('\0') {
        return Ok(());
    }
    let message = "the file holds NUL characters: it is not text, or it is UTF-32, or UTF-16 that is damaged or has no byte order mark";
    Err(Diagnostic::error("FILE_ENCODING", message).remedy("save it again as UTF-8"))
}

/// An encoding that a user or a file names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Charset(pub &'static Encoding);

impl Charset {
    /// Takes a name such as `windows-1250`, or the number of a Windows code page.
    pub fn named(name: &str) -> Result<Self> {
        let lower = name.trim().to_ascii_lowercase();
        let page = lower.trim_start_matches("cp");
        let listed = CODE_PAGES.iter().find(|known| known.0 == page);
        let labels = [lower.as_str(), listed.map_or("", |known| known.1), &format!("cp{page}")];
        let found =
            labels.iter().find_map(|label| Encoding::for_label_no_replacement(label.as_bytes()));
        found.map(Self).ok_or_else(|| {
            Diagnostic::error("FILE_ENCODING", format!("the encoding `{name}` is not supported"))
                .remedy("use a name such as utf-8, windows-1250, windows-1251, shift_jis or gbk")
        })
    }

    /// Guesses the encoding of `bytes`.
    pub fn guess(bytes: &[u8]) -> Self {
        if str::from_utf8(bytes).is_ok() {
            return Self(UTF_8);
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        for word in bytes.split_inclusive(|byte| *byte < b'0' || *byte == b';') {
            if word.iter().any(|byte| !byte.is_ascii() && !PUNCTUATION.contains(byte)) {
                detector.feed(word, false);
            }
        }
        Self(detector.guess(Some(WESTERN_HINT), Utf8Detection::Deny))
    }

    /// A note that tells the user which encoding was guessed. Unicode needs no note.
    pub fn note(self) -> Option<Diagnostic> {
        let message = format!("the file is not Unicode, and is read as {}", self.0.name());
        let remedy = "if its letters look wrong, save it as UTF-8, or set `encoding`, as in encoding = \"windows-1250\"";
        (self.0.output_encoding() != UTF_8)
            .then(|| Diagnostic::info("FILE_CODE_PAGE", message).remedy(remedy))
    }
}

/// The text of a user's file.
pub(crate) struct Decoded {
    /// The characters, without a byte order mark or padding.
    pub text: String,
    /// Names the encoding if it was guessed and is not Unicode.
    pub note: Option<Diagnostic>,
}

impl Decoded {
    /// Decodes a file. The encoding comes from its byte order mark, then from `charset`, and is
    /// guessed if there is neither.
    ///
    /// Valid UTF-8 wins over a code page: one setting may cover several files, and a user may save
    /// one of them again as UTF-8.
    pub fn new(bytes: &[u8], charset: Option<Charset>) -> Result<Self> {
        let charset = charset
            .filter(|named| !named.0.is_ascii_compatible() || str::from_utf8(bytes).is_err());
        let (text, used, is_damaged) =
            charset.unwrap_or_else(|| Charset::guess(bytes)).0.decode(bytes);
        refuse_nul(&text)?;
        if is_damaged {
            let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or_default();
            let message = format!(
                "the file is read as {}, but a letter here is in another encoding or damaged",
                used.name()
            );
            return Err(Diagnostic::error("FILE_ENCODING", message)
                .at(LineIndex::new(&text).position(&text, offset))
                .remedy(
                    "type the letter again and save the file as UTF-8, or correct `encoding`",
                ));
        }
        let note = Charset(used).note().filter(|_| charset.is_none());
        Ok(Self { text: without_marks(&text).to_owned(), note })
    }
}
