//! Turns the long word lists into sets that are searched where they lie, so start-up parses nothing.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    for list in ["given-names", "surnames", "vocabulary"] {
        let source = format!("lexicon/{list}.txt");
        println!("cargo::rerun-if-changed={source}");
        let set = fst::Set::from_iter(fs::read_to_string(source)?.lines())?;
        fs::write(Path::new(&env::var("OUT_DIR")?).join(list), set.as_fst().as_bytes())?;
    }
    Ok(())
}
