//! Text that is not Unicode is read as Windows-1252. These tell when that may be the wrong guess.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::WINDOWS_1252;

use super::text::undecodable;
use super::{Encoding, LineIndex, Text};
use crate::diagnostic::{Diagnostic, Result};

/// How many words with letters beyond ASCII the guess goes by.
const SAMPLE: usize = 5000;
/// The most characters of a word that a message shows.
const SHOWN: usize = 40;

impl Text {
    /// Fails where Windows-1252, which any bytes can be read as, is plainly the wrong guess.
    pub(crate) fn require_western(&self) -> Result<()> {
        /// No Western word has this many accented letters in a row.
        const FOREIGN_RUN: usize = 4;
        if self.encoding != Encoding::Windows1252 {
            return Ok(());
        }
        let bytes = WINDOWS_1252.encode(&self.content).0;
        let (mut sound, mut broken) = (0, 0);
        for chunk in bytes.utf8_chunks() {
            sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
            broken += chunk.invalid().len();
        }
        let is_foreign = |run: &[u8]| !run.iter().any(u8::is_ascii);
        let (at, cause) = if self.bom || sound >= broken {
            let at = str::from_utf8(&bytes).err().map(|error| error.valid_up_to());
            (at, "the file is UTF-8, but a letter here is in another encoding")
        } else {
            let at = bytes.windows(FOREIGN_RUN).position(is_foreign);
            (at, "the file is in a code page for another script, such as Cyrillic or Chinese")
        };
        // Each byte became one character.
        let Some((offset, _)) = at.and_then(|at| self.content.char_indices().nth(at)) else {
            return Ok(());
        };
        Err(undecodable(cause).at_line(LineIndex::new(&self.content).line(offset)))
    }

    /// A warning if a file's letters are likelier in another encoding than they are read in.
    ///
    /// It is no error, since on a short Western list the guess is wrong about one time in twenty.
    pub(crate) fn doubt(bytes: &[u8]) -> Option<Diagnostic> {
        let flaw = str::from_utf8(bytes).err()?.valid_up_to();
        let text = Self::salvage(bytes.to_vec());
        if text.encoding != Encoding::Windows1252 {
            return None;
        }
        let words = || {
            let is_gap = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphabetic();
            bytes.split(is_gap).filter(|word| !word.is_ascii()).take(SAMPLE)
        };
        let warning = |message: String, at: usize| {
            let before = WINDOWS_1252.decode_without_bom_handling(&bytes[..at]).0;
            Diagnostic::warning("FILE_CODE_PAGE", message)
                .at_line(LineIndex::new(&before).line(before.len()))
                .remedy("save it as UTF-8, which leaves no doubt")
        };
        if text.bom
            || words().filter(|word| str::from_utf8(word).is_ok()).count() * 2 >= words().count()
        {
            let message =
                "the file is UTF-8 but for a letter here, so all of it is read as Windows-1252";
            return Some(warning(message.to_owned(), flaw));
        }
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&words().collect::<Vec<_>>().join(&b' '), true);
        let likelier = detector.guess(None, Utf8Detection::Deny);
        words().find_map(|word| {
            let [read, meant] = [WINDOWS_1252, likelier].map(|encoding| {
                encoding.decode_without_bom_handling(word).0.chars().take(SHOWN).collect::<String>()
            });
            let at = word.as_ptr().addr() - bytes.as_ptr().addr();
            (read != meant).then(|| {
                let name = likelier.name();
                let message = format!(
                    "the file is read as Windows-1252, but looks like {name}: `{read}` may be `{meant}`"
                );
                warning(message, at)
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1254, WINDOWS_1257};

    use super::*;

    #[test]
    fn another_code_page_is_named_with_the_first_word_that_it_changes() {
        for (encoding, names, line, word) in [
            (WINDOWS_1250, "Kraków\nŁódź\nWrocław\nGdańsk", 3, "Łódź"),
            (WINDOWS_1250, "Plzeň\nČeské Budějovice\nTřebíč\nKroměříž", 2, "Plzeň"),
            (WINDOWS_1254, "Ankara\nEskişehir\nDiyarbakır\nElazığ\nİzmir", 3, "Eskişehir"),
            (WINDOWS_1257, "Rīga\nLiepāja\nJūrmala\nRēzekne", 2, "Rīga"),
            (WINDOWS_1251, "Москва\nКазань\nСамара", 2, "Москва"),
        ] {
            let doubt = Text::doubt(&encoding.encode(&format!("name\n{names}\n")).0).unwrap();
            assert!(doubt.message.ends_with(&format!("may be `{word}`")), "{doubt}");
            assert_eq!(doubt.line, Some(line));
        }
    }

    #[test]
    fn western_and_unicode_text_leave_no_doubt() {
        let names = "São Paulo\nTromsø\nGenève\nMálaga\nMünchen\nReykjavík\nÅrhus\nBesançon\n";
        for encoding in [Encoding::Windows1252, Encoding::Utf8, Encoding::Utf16Le] {
            let bytes = Text::new(names, encoding, encoding == Encoding::Utf16Le).encode().unwrap();
            assert!(Text::doubt(&bytes).is_none());
        }
    }

    #[test]
    fn one_pasted_letter_in_utf8_is_pointed_at() {
        assert_eq!(Text::doubt(b"Malm\xC3\xB6\r\nUme\xC3\xA5\r\n\xC5by").unwrap().line, Some(3));
    }
}
