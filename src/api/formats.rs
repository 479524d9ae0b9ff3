//! Clues in the formats of other programs. The decoders are bundled modules; `specs/std/decoding.puz` has their contract.

use super::setup::Setup;
use crate::bundled::{self, Example};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::files::NoFiles;
use crate::stop::Stop;
use crate::value::Value;
use std::sync::{Arc, LazyLock};

/// For each decoder, its name and a spec whose last constant is what it makes of the param `input`.
static DECODERS: LazyLock<Vec<(&str, Setup)>> = LazyLock::new(|| {
    let decoders = bundled::modules().filter(|module| is_decoder(module));
    let caller = |name| {
        let source = format!("use {name}\nparam input = \"\"\nlet output = decode(input)");
        Some((name, Setup::new(name, &source, Arc::new(NoFiles), &Stop::default()).ok()?))
    };
    decoders.filter_map(|module| caller(module.name)).collect()
});

/// Whether a module is a decoder, or what those share.
pub fn is_for_decoding(module: &Example) -> bool {
    is_decoder(module) || module.name == "decoding"
}

fn is_decoder(module: &Example) -> bool {
    module.source.contains("\ndef decode(")
}

pub struct Decoded {
    pub genre: String,
    /// As one would type them.
    pub clues: String,
}

/// Whether the text is in such a format, even if it breaks the format's rules.
pub fn recognises(text: &str, stop: &Stop) -> bool {
    !matches!(decode(text, Span::default(), stop), Ok(None))
}

/// `None` if the text is in no such format. A mistake points at `place`.
pub fn decode(text: &str, place: Span, stop: &Stop) -> Result<Option<Decoded>, Halt> {
    // Every format has a word in it, so a plain grid need not wait for the decoders to load.
    if !text.bytes().any(|byte| byte.is_ascii_lowercase()) {
        return Ok(None);
    }
    for (name, caller) in DECODERS.iter() {
        let refusal =
            |reason: &str| Diagnostic::error(format!("cannot read these clues ({name} format): {reason}")).at(place);
        let input = caller.param("input")?.global();
        let output = match caller.load(&[(input, text.into())], stop) {
            Ok((puzzle, _)) => puzzle.constant(caller.program.globals.len() as u32 - 1).cloned(),
            Err(Halt::Mistake(fault)) => {
                return Err(Diagnostic::error(format!("the {name} decoder failed: {}", fault.0.message))
                    .at(place)
                    .into());
            }
            Err(stopped) => return Err(stopped),
        };
        if let Some(Value::Text(reason)) = output {
            return Err(refusal(reason.as_str()).into());
        } else if let Some((genre, clues)) = output.and_then(|output| output.as_pair()) {
            return Ok(Some(Decoded { genre: genre.to_string(), clues: clues.to_string() }));
        }
    }
    Ok(None)
}
