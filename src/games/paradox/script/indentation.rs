//! Uses indentation to find the parts of a script that a missing or extra brace has displaced.
//!
//! The parser notices such a brace only at the outermost block, which may be far from the mistake.

use super::{Item, Script};

impl Script {
    /// The indentation of the line that contains an offset. A tab counts as four spaces.
    fn indentation(&self, offset: usize) -> usize {
        let bytes = &self.content().as_bytes()[..offset];
        let start = memchr::memrchr2(b'\n', b'\r', bytes).map_or(0, |end| end + 1);
        let blanks = bytes[start..].iter().take_while(|byte| b" \t".contains(byte));
        blanks.map(|&byte| if byte == b'\t' { 4 } else { 1 }).sum()
    }

    /// Advice that names the first block whose `}` is not indented like its start.
    pub(super) fn slipped_brace_hint(&self) -> Option<String> {
        let blocks = self.root().descendants().filter(|item| item.is_closed_askew());
        let block = blocks.min_by_key(|block| block.span().range().end)?;
        let (from, to) = (block.line(), block.last_line());
        Some(format!(
            "look at lines {from} to {to}, where a block's start and its `}}` are not indented alike"
        ))
    }
}

impl Item<'_> {
    fn indentation(self) -> usize {
        self.script.indentation(self.span().range().start)
    }

    fn last_line(self) -> u32 {
        self.script.lines().line(self.span().range().end - 1)
    }

    /// Whether a block has a `}` that is not indented like its start.
    fn is_closed_askew(self) -> bool {
        let end = self.span().range().end;
        self.is_block()
            && self.line() < self.last_line()
            && self.script.content()[..end].ends_with('}')
            && self.indentation() != self.script.indentation(end - 1)
    }

    /// Whether an unbalanced brace may have made this block end in the wrong place.
    pub fn may_end_elsewhere(self) -> bool {
        let runs_to_end = self.span().range().end == self.script.content().len();
        self.script.has_slipped_brace && self.is_block() && (runs_to_end || self.is_closed_askew())
    }

    /// Whether an unbalanced brace may have put this entry into the wrong block.
    pub fn may_be_misplaced(self) -> bool {
        let Some(block) = self.parent().filter(|_| self.script.has_slipped_brace) else {
            return false;
        };
        let is_file = block.parent().is_none();
        if !is_file && block.line() == self.line() {
            return false;
        }
        let first = block.items().find(|entry| is_file || entry.line() > block.line());
        first.is_some_and(|first| first.indentation() != self.indentation())
            || !is_file && self.indentation() <= block.indentation()
    }
}
