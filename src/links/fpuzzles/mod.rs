//! Addresses of f-puzzles and SudokuPad, to and from the JSON that they hold. What its fields mean is in the language,
//! in `specs/std/link_fpuzzles.puz`.

mod json;
mod payload;

use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::value::Value;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

/// Where an address leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Player {
    FPuzzles,
    SudokuPad,
}

/// How the payload of every JSON object starts.
const OBJECT: &str = "N4";
/// No ID is as long, and no payload as short.
const LONGEST_ID: usize = 40;

/// A text that stands for a variant Sudoku, of which only the form has been looked at.
pub enum Shared {
    Json(String),
    Payload(String),
    /// An ID that only this site can expand.
    Short(Player),
    /// An address in one of SudokuPad's own formats.
    Drawn,
}

impl Shared {
    /// A JSON object, or an address that is all of a text but for comments and Markdown's fences. Mail may have wrapped it, and a
    /// form may have turned each `+` into a space.
    pub fn alone_in(text: &str) -> Option<Self> {
        let is_aside = |line: &str| ["#", "// ", "```"].iter().any(|mark| line.trim_start().starts_with(mark));
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !is_aside(line)).peekable();
        if lines.peek()?.starts_with('{') {
            // Spaces keep each byte in its place, for a message to point at.
            let kept = |line: &str| if is_aside(line) { " ".repeat(line.len()) } else { line.into() };
            return Some(Self::Json(text.split_inclusive('\n').map(kept).collect()));
        }
        let start = lines.peek()?.split(' ').next()?.to_lowercase();
        if !["puzzles", "sudokupad", "cryptic"].iter().any(|it| start.contains(it)) && !start.starts_with("n4i") {
            return None;
        }
        let whole: String = lines.collect();
        let whole = percent_decode_str(whole.trim_matches(['<', '>', '"'])).decode_utf8_lossy().replace(' ', "+");
        let place = whole.split_once("://").map_or(&*whole, |parts| parts.1);
        let (host, rest) = place.split_at(place.find(['/', '?']).unwrap_or(place.len()));
        let is_at = |site: &str| format!(".{}", host.to_lowercase()).ends_with(&format!(".{site}"));
        let field = |name| rest.split(['?', '&', '#']).find_map(|field| field.strip_prefix(name));
        if is_at("f-puzzles.com") {
            return Some(field("load=").map_or(Self::Short(Player::FPuzzles), |it| Self::Payload(it.into())));
        }
        let is_pad = is_at("sudokupad.app") || is_at("crackingthecryptic.com");
        let path = || rest.split(['?', '#']).next().map(|it| it.trim_start_matches("/sudoku/").trim_start_matches('/'));
        let id = if is_pad { field("puzzleid=").or_else(path)? } else { &whole };
        let payload = ["fpuzzles", "fpuz", ""].iter().find_map(|prefix| id.strip_prefix(prefix))?;
        match payload.starts_with(OBJECT) && (id.len() > LONGEST_ID || payload != id) {
            true => Some(Self::Payload(payload.into())),
            false if is_pad && id.len() > LONGEST_ID && ["scl", "ctc", "scf"].iter().any(|it| id.starts_with(it)) => {
                Some(Self::Drawn)
            }
            false if is_pad && id.len() > LONGEST_ID => Some(Self::Payload(payload.into())),
            false => is_pad.then_some(Self::Short(Player::SudokuPad)),
        }
    }

    /// The JSON, as a value. It is in the source `file`.
    pub fn contents(&self, file: u32) -> Result<Value, Diagnostic> {
        let refusal = |reason: &str| Diagnostic::error(format!("cannot read this address: {reason}"));
        match self {
            Self::Json(text) if text.len() > limits::LINK_JSON => Err(Diagnostic::error(format!(
                "this JSON is larger than {} MiB, which is the limit",
                limits::LINK_JSON >> 20
            ))),
            Self::Json(text) => json::read(text).map_err(|(reason, at)| {
                Diagnostic::error(format!("this is not JSON: {reason}")).at(Span::of(file, at..at))
            }),
            Self::Payload(payload) => {
                let text = payload::expanded(payload).map_err(|reason| refusal(&reason))?;
                json::read(&text).map_err(|(reason, _)| refusal(&format!("it is damaged, and holds no JSON: {reason}")))
            }
            Self::Short(player) => {
                let site = if *player == Player::FPuzzles { "f-puzzles" } else { "SudokuPad" };
                Err(refusal(&format!("it has only a short ID, which only {site} can expand"))
                    .note("puzzlec never uses the network")
                    .help("use the long address, which has `?load=` or `/fpuzzles` in it"))
            }
            Self::Drawn => Err(refusal("it is in SudokuPad's own format, which holds drawings and no rules")
                .help("use the puzzle's f-puzzles address, or a SudokuPad one that has `/fpuzzles` in it")),
        }
    }
}

/// The address that holds a value as JSON.
pub fn address(contents: &Value, player: Player) -> String {
    let payload = payload::compressed(&json::written(contents).to_string());
    match player {
        Player::FPuzzles => format!("https://www.f-puzzles.com/?load={payload}"),
        Player::SudokuPad => {
            format!("https://sudokupad.app/fpuzzles{}", utf8_percent_encode(&payload, NON_ALPHANUMERIC))
        }
    }
}
