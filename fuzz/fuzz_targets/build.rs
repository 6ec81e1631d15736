#![no_main]

libfuzzer_sys::fuzz_target!(|input: &str| crdgate::fuzzing::build(input));
