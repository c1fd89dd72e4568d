#![no_main]

use icbm_run_fuzz::{locks, run, start};

libfuzzer_sys::fuzz_target!(init: start(), |bytes: &[u8]| run(locks, bytes));
