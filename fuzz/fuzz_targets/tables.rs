#![no_main]

use icbm_run_fuzz::{run, start, tables};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(tables, bytes));
