#![no_main]

use icbm_run_fuzz::{icbm_text, run, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(icbm_text, bytes));
